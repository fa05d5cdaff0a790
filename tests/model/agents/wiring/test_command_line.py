import json
import shutil
import subprocess
from pathlib import Path

import pytest

from soul.model.agents.formats.command_line import join_command, program_of_hook
from soul.model.base.locations import soul_command
from tests.model.briefing.helpers import write

HOOK = ["hook", "claude", "start"]


@pytest.mark.parametrize(
    ("program", "options", "written"),
    [
        ("/opt/soul/soul", {"windows": False}, "/opt/soul/soul"),
        ("/a b/$HOME/soul", {"windows": False}, "'/a b/$HOME/soul'"),
        (r"C:\Soul\soul.exe", {"windows": True}, "C:/Soul/soul.exe"),
        (r"C:\Program Files\soul.exe", {"windows": True}, '"C:/Program Files/soul.exe"'),
        (r"C:\O'Neil\soul.exe", {"windows": True, "powershell": True}, "& 'C:/O''Neil/soul.exe'"),
        (r"C:\O’Neil\soul.exe", {"windows": True, "powershell": True}, "& 'C:/O’’Neil/soul.exe'"),
    ],
)
def test_a_program_is_quoted_and_found_again(program, options, written):
    command = join_command([program, *HOOK], **options)
    assert command == f"{written} hook claude start"
    assert program_of_hook(command, "claude") == [str(Path(program.replace("\\", "/")))]


@pytest.mark.parametrize("folder", ["plain", "Program Files (x86)", "张 O'Neil’s & co"])
@pytest.mark.parametrize("shell", ["cmd", "bash", "pwsh"])
def test_a_windows_hook_runs_in_a_real_shell(soul, home, shell, folder):
    if not (found := shutil.which(shell)):
        pytest.skip(f"needs {shell}")
    write(soul.memory.about_you_file, "- Be brief.\n")
    (home / folder).mkdir()
    program = shutil.copy(soul_command()[0], home / folder)
    line = join_command([program, *HOOK], windows=True, powershell=shell == "pwsh")
    command = f'"{found}" /d /s /c "{line}"' if shell == "cmd" else [found, "-c", line]
    reply = json.loads(subprocess.check_output(command, input=b"{}", cwd=home))
    assert "Be brief." in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("command", ["other hook claude start", "x && soul hook claude start", 3])
def test_other_commands_are_not_souls(command):
    assert program_of_hook(command, "claude") is None
