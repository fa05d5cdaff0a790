import os
import subprocess

import pytest

from soul.model.history.history import resume_command
from soul.model.history.turns import StoredTurn


def first_turn(agent="claude", session="s-1", cwd="/code/shop"):
    return StoredTurn("id", agent, session, 1, cwd, "Hello", cwd=cwd)


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_shell_takes_the_folder_as_one_word(tmp_path):
    folder = tmp_path / "it's $(touch made); 商店"
    folder.mkdir()
    command = resume_command(first_turn("codex", cwd=str(folder)))
    script = f'codex() {{ echo "$PWD" "$@"; }}; {command}'
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.decode() == f"{folder} resume s-1\n"
    assert list(tmp_path.rglob("made")) == []


def test_powershell_has_every_kind_of_quote_doubled():
    assert resume_command(first_turn(cwd="C:\\it's’"), windows=True) == (
        "Set-Location -LiteralPath 'C:\\it''s’’'; if ($?) { claude --resume s-1 }"
    )


@pytest.mark.parametrize(
    "facts",
    [
        {"agent": "openclaw"},
        {"agent": "soul"},
        {"session": "--help"},
        {"session": "a; b"},
        {"cwd": "/a\nb"},
        {"cwd": "/a\\'b"},
    ],
)
def test_there_is_no_command_where_none_is_known_or_safe(facts):
    assert resume_command(first_turn(**facts), windows=False) is None
