import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.guards.shell_files import files_written_by
from soul.model.guards.store import Guard
from tests.model.briefing.helpers import write
from tests.support.hooked import HookedSession
from tests.support.logs import ClaudeLog

WRITES_IT = [
    "echo A=1 >> .env",
    "> .env",
    "{ echo a; echo b; } >| .env",
    "cat <<EOF > .env\nA=1\nEOF",
    "echo A=1 | sudo tee -a .env > /dev/null",
    "sed -i 's/a/b/' .env",
    "sed -i '' -e 's/a/b/' other .env",
    "sed --in-place=.bak -E 's/a/b/' .env",
    "perl -0777 -pi -e 's/a/b/' .env",
    "cp .env.example .env",
    "cp -t . web/.env",
    "cp web/.env .",
    "mv .env{,.old}",
    'echo a > "$PWD/.env"',
    'for f in .env; do sed -i s/a/b/ "$f"; done',
    "rm -f .e*",
    "git restore .env",
    "curl -so .env localhost",
    "cd web && echo a > ../.env",
    "(cd web && ls); echo a > .env",
    "pushd web; popd; rm .env",
    "git -C web rm ../.env",
    'f=.env; truncate -s 0 "$f"',
    "bash -c 'cd web; rm ../.env'",
    "echo a > settings",
    "echo a > ~/code/shop/.env",
    'echo a > "$HOME/code/shop/.env"',
]
LEAVES_IT = [
    "cat .env; grep A .env > found; wc -l < .env; source .env",
    "sed -n 's/a/b/p' .env",
    "sed -i 's/.env/x/' other",
    "sed -i -f .env other",
    "perl -Mstrict -ne print .env",
    "cp .env .env.bak",
    "cp .env web",
    "cd web && echo a > .env",
    "cd $(mktemp -d) && echo a > .env",
    "echo 'a > .env'",
    "cat <<EOF\necho a > .env\nEOF",
    "git rm --cached .env; git restore --staged .env; git diff .env",
    "git rm -n .env; rm --help .env",
    "pnpm rm .env",
    "cp -n a .env; git restore -S .env; rsync .env host:app/",
    'top=$PWD; cd web; echo a > "$top/../web/.env"',
    "rm .env 'unclosed",
]


@pytest.fixture
def session(soul, project):
    write(project / ".env", "")
    write(project / "web/.env", "")
    (project / "settings").symlink_to(".env")
    soul.guards.add(Guard("Never edit the top .env.", write="/.env"), project)
    session = HookedSession(soul, "claude", project)
    session.run("ls")  # which leaves a clearance
    return session


def test_a_file_guard_stops_the_shells_writes_and_never_its_reads(session):
    assert [script for script in WRITES_IT if session.run(script).decision != "deny"] == []
    assert [script for script in LEAVES_IT if session.run(script).decision] == []
    assert session.run("cat .env | tee out.txt && rm -f web/a.js").was_quick


def test_removing_a_folder_meets_the_guard_of_a_path_in_it(soul, session, project):
    write(project / "db/migrations/1.sql", "")
    soul.guards.add(Guard("Never edit migrations.", write="db/migrations/*.sql"), project)
    soul.guards.add(Guard("Never edit a lock.", write="*.lock"), project)
    write(project / "build/yarn.lock", "")
    scripts = ("rm -rf db", "mv db/migrations old", "rm -rf build", "cp -r web/. .")
    assert [session.run(script).decision for script in scripts] == ["deny", "deny", None, None]


def test_history_counts_what_the_hook_would_stop(soul, session, home, project):
    log = ClaudeLog(home, project)
    on_disk_only = ("rm -f .e*", "echo a > settings")
    for script in (*WRITES_IT, *LEAVES_IT):
        log.turn(script, runs=[script])
    soul.upkeep.scan()
    calls = soul.guards.evidence.past_calls(soul.guard_file.all()[0], project)
    turns = soul.history.stored([call.turn for call in calls]).values()
    assert {turn.commands[0] for turn in turns} == {*WRITES_IT} - {*on_disk_only}


@given(
    st.lists(
        st.sampled_from(
            [*" \n;|&()<>'\"$=/\0", "cd ", "cp ", "mv ", "sed -i ", "tee ", "-t", "git ", "a", "s/"]
        )
    )
)
def test_no_script_breaks_the_reader(pieces):
    assert all("\0" not in use.path for use in files_written_by("".join(pieces), "/shop", "/me"))
