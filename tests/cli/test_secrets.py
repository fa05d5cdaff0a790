"""A secret that the person saves is theirs to keep, in the memory file alone."""

from soul.model.base.messages import Message
from soul.model.memory.destinations import ABOUT_YOU
from tests.support.leaks import KEY, files_holding
from tests.support.lines import origin_of

LINE = f"Push with {KEY}"


def test_remember_warns_and_neither_undo_nor_an_export_repeats_the_secret(cli, soul, home):
    cli("scan")  # so that the export has nothing left to mask again
    assert "looks like" in cli("remember", LINE).err
    assert KEY in soul.memory.about_you_file.read_text()
    assert origin_of(soul, LINE, ABOUT_YOU)
    cli("export", str(home / "export.jsonl"))
    assert KEY not in (home / "export.jsonl").read_text()
    assert "Push with [redacted]" in cli("undo").out


def test_a_notice_is_masked(soul):
    soul.storage.notices.post("hook", Message("{cause}", cause=LINE))
    assert files_holding(KEY, soul.storage.locations.data) == []
    assert [str(notice.message) for notice in soul.storage.notices.all()] == [
        "Push with [redacted]"
    ]
