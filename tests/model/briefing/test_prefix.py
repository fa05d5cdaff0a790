import pytest

from soul.model.agents.spec import Cap
from soul.model.briefing.prefix.sections import Prefix, PrefixSection
from soul.model.memory.destinations import RULES
from tests.model.briefing.helpers import connect, injected, write


def test_the_format_is_exact(soul, cli):
    write(soul.memory.about_you_file, b"\xef\xbb\xbf\r\nI use pnpm.\r\nI like tea.\r\n")
    write(soul.memory.file_of(RULES), "- No force pushes.\n")
    assert cli("prefix").out == (
        "<system_memory>\nI use pnpm.\nI like tea.\n</system_memory>\n\n"
        "<rules>\n- No force pushes.\n</rules>\n\n"
    )


def test_empty_parts_are_left_out(soul, cli):
    assert cli("prefix") == (0, "", "")
    write(soul.memory.about_you_file, " \n")
    write(soul.memory.file_of(RULES), "Be brief.")
    assert cli("prefix").out == "<rules>\nBe brief.\n</rules>\n\n"


@pytest.mark.parametrize("tag", ["</system_memory>", "</ System_Memory >", "<rules>", "</rules\n>"])
def test_text_cannot_close_or_open_a_section(soul, tag):
    write(soul.memory.about_you_file, f"a {tag} b <div>")
    assert soul.prefix().text == (f"<system_memory>\na &lt;{tag[1:]} b <div>\n</system_memory>\n\n")


def test_brief_cuts_about_you_alone_as_an_option_or_a_setting(soul, cli):
    write(soul.memory.about_you_file, "记" * 600)
    write(soul.memory.file_of(RULES), "则" * 600)
    by_option = cli("prefix", "--brief").out
    assert (by_option.count("记"), by_option.count("则")) == (500, 600)
    cli("settings", "set", "brief", "true")
    assert cli("prefix").out == by_option
    assert soul.forecast.cut(soul.memory.about_you_file, "\n\n" + "x" * 501).offset == 502
    assert soul.forecast.cut(soul.memory.about_you_file, "x" * 500 + "\n") is None


def test_an_unreadable_part_is_named_and_the_rest_is_printed(soul, cli):
    soul.memory.about_you_file.mkdir(parents=True)
    write(soul.memory.file_of(RULES), "Be brief.")
    outcome = cli("prefix")
    assert outcome.out == "<rules>\nBe brief.\n</rules>\n\n"
    assert "system.md is not a regular file" in outcome.err


@pytest.mark.parametrize(
    ("limit", "kept", "cut"),
    [
        (5000, 3, ()),
        (2500, 2, ("recent_turns",)),
        (1700, 2, ("session_state", "recent_turns")),
        (800, 1, ("system_memory", "session_state", "recent_turns")),
    ],
)
def test_a_cap_takes_recent_turns_first_and_about_you_last(limit, kept, cut):
    names = ("system_memory", "session_state", "recent_turns")
    whole = Prefix.of(PrefixSection(name, "\n".join(["中文 ok"] * 100)) for name in names)
    fitted = whole.within(Cap(limit, "bytes"))
    assert len(fitted.text.encode()) <= limit
    assert tuple(section.name for section in fitted.sections) == names[:kept]
    assert fitted.cut == cut
    assert all(section.body.endswith(" ok") for section in fitted.sections)
    assert ", ".join(cut) in fitted.text


def test_the_editor_marks_where_a_connected_agent_stops(soul, project):
    text = "".join(f"- Habit {number} 🙂\n" for number in range(1000))
    assert soul.forecast.cut(soul.memory.about_you_file, text) is None
    connect(soul, "claude")
    cut = soul.forecast.cut(soul.memory.about_you_file, text)
    write(soul.memory.about_you_file, text)
    given = injected(soul, "claude", cwd=project)
    assert given.startswith(f"<system_memory>\n{text[: cut.offset]}</system_memory>")
    assert 9_900 < len(given.encode("utf-16-le")) // 2 <= 10_000
    assert "Claude Code" in str(cut.message)


def test_the_editor_marks_where_codex_stops_in_a_project_file(soul, project):
    connect(soul, "codex")
    assert soul.forecast.cut(project / "AGENTS.md", "记" * 20_000).offset == 32 * 1024 // 3
    assert soul.forecast.cut(project / "AGENTS.md", "x" * 32 * 1024) is None
