import pytest

from soul.model.base.messages import Message, SoulError
from tests.model.briefing.helpers import read, write


@pytest.mark.parametrize("edited", [0, 1])
def test_if_one_file_cannot_be_undone_none_is_touched(soul, project, edited):
    files = [project / "AGENTS.md", project / "GEMINI.md"]
    for file in files:
        write(file, "- Old.\n")
    soul.memory.change(Message("Changed"), dict.fromkeys(files, lambda _: "- New.\n"))
    write(files[edited], "- Newer.\n")
    with pytest.raises(SoulError, match="edited since"):
        soul.memory.undo()
    assert (read(files[edited]), read(files[1 - edited])) == ("- Newer.\n", "- New.\n")
