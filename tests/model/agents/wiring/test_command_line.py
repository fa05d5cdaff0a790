from pathlib import Path

import pytest

from soul.model.agents.formats.command_line import join_command, program_of_hook

HOOK = ["hook", "claude", "start"]


@pytest.mark.parametrize(
    ("program", "options", "written"),
    [
        ("/opt/soul/soul", {"windows": False}, "/opt/soul/soul"),
        ("/a b/$HOME/soul", {"windows": False}, "'/a b/$HOME/soul'"),
        (r"C:\Soul\soul.exe", {"windows": True}, "C:/Soul/soul.exe"),
        (r"C:\Program Files\soul.exe", {"windows": True}, '"C:/Program Files/soul.exe"'),
        (r"C:\O'Neil\soul.exe", {"windows": True, "powershell": True}, "& 'C:/O''Neil/soul.exe'"),
    ],
)
def test_a_program_is_quoted_and_found_again(program, options, written):
    command = join_command([program, *HOOK], **options)
    assert command == f"{written} hook claude start"
    assert program_of_hook(command, "claude") == [str(Path(program.replace("\\", "/")))]


@pytest.mark.parametrize("command", ["other hook claude start", "x && soul hook claude start", 3])
def test_other_commands_are_not_souls(command):
    assert program_of_hook(command, "claude") is None
