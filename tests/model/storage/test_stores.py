import json
import sqlite3
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from soul.model.base.messages import SoulError
from soul.model.storage.autostart import set_start_at_login, starts_at_login
from soul.model.storage.settings import Settings


def notices(soul):
    return " ".join(str(notice.message) for notice in soul.storage.notices.all())


@pytest.mark.parametrize(
    "broken", ["{oops", "[]", '{"brief": "yes"}', '{"theme": " - at `$.x`"}', "[" * 100_000]
)
def test_broken_settings_are_reported_and_left_alone(soul, broken):
    store = soul.storage.settings
    store.path.parent.mkdir(parents=True)
    store.path.write_text(broken)
    assert store.get() == Settings()
    assert "settings.json needs fixing" in notices(soul)
    with pytest.raises(SoulError, match="needs fixing"):
        store.update(lambda now: replace(now, brief=True))
    assert store.path.read_text() == broken


def test_settings_saved_by_notepad_work_and_unknown_keys_stay(soul):
    store = soul.storage.settings
    store.path.parent.mkdir(parents=True)
    store.path.write_bytes('{\r\n"theme": "dark", "future": 1\r\n}'.encode("utf-8-sig"))
    assert store.update(lambda now: replace(now, brief=True)).theme == "dark"
    assert json.loads(store.path.read_bytes())["future"] == 1


def test_unknown_fields_stay_at_any_depth(soul, project, blog):
    settings, projects = soul.storage.settings, soul.memory.projects
    settings.path.parent.mkdir(parents=True)
    settings.path.write_text('{"reflection": {"model": "old", "future": 1}}')
    settings.update(lambda now: replace(now, reflection=replace(now.reflection, model="new")))
    assert json.loads(settings.path.read_bytes())["reflection"]["future"] == 1
    listed = {"path": str(project), "tag": 2, "referenceDirs": [{"path": str(blog), "depth": 3}]}
    projects.store.path.write_text(json.dumps({"projects": [listed]}))
    projects.add_reference(project, blog, "The notes")
    (stored,) = json.loads(projects.store.path.read_bytes())["projects"]
    (reference,) = stored["referenceDirs"]
    assert (stored["tag"], reference["depth"], reference["note"]) == (2, 3, "The notes")


def test_a_file_that_is_no_database_is_set_aside_and_reported(soul):
    database = soul.storage.database
    database.path.parent.mkdir(parents=True)
    database.path.write_bytes(b"not a database" * 100)
    assert database.value("SELECT count(*) FROM candidates") == 0
    (kept,) = database.path.parent.glob("*.damaged-*")
    assert kept.read_bytes().startswith(b"not a database" * 100)
    assert str(kept) in notices(soul)


def test_a_database_from_a_newer_soul_is_refused_and_not_changed(soul):
    path = soul.storage.database.path
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(SoulError, match="newer Soul"):
        soul.storage.database.value("SELECT 1")
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="The entry is a .desktop file only there.")
@pytest.mark.parametrize("key", ["Hidden=true", "X-GNOME-Autostart-enabled=false"])
def test_an_autostart_entry_that_the_desktop_switched_off_is_off(soul, home, key):
    set_start_at_login(soul.storage, True)
    (entry,) = (home / ".config/autostart").iterdir()
    entry.write_text(f"{entry.read_text()}{key}\n")
    assert not starts_at_login(soul.storage)
    set_start_at_login(soul.storage, True)
    assert starts_at_login(soul.storage)


def test_a_version_that_another_process_has_replaced_holds_nothing(soul, project):
    soul.storage.files.update(project / "AGENTS.md", lambda _: "- Typed.\n", "typed")
    (version,) = soul.storage.versions.of(project / "AGENTS.md")
    assert version.holds(b"- Typed.\n")
    version.stored.unlink()
    assert not version.holds(b"- Typed.\n")
