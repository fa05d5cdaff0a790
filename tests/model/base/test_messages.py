import subprocess
import sys

import pytest

from soul.model.base.messages import Message, Plural, SoulError
from soul.model.base.translations import Catalogue

POLISH = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);\n"

msgid "{count} file"
msgid_plural "{count} files"
msgstr[0] "{count} plik"
msgstr[1] "{count} pliki"
msgstr[2] "{count} plików"

msgid "full"
msgstr "pełny"
"""


@pytest.fixture
def polish(tmp_path):
    (tmp_path / "pl.po").write_text(POLISH, encoding="utf-8")
    return Catalogue(tmp_path / "pl.po")


def test_nested_messages_are_translated_and_values_stay_text(polish):
    error = SoulError("{path}: {cause}", path="{odd}", cause=Message("full"))
    assert str(error) == "{odd}: full"
    assert error.message.render(polish) == "{odd}: pełny"


@pytest.mark.parametrize(
    ("count", "english", "translated"),
    [(1, "1 file", "1 plik"), (3, "3 files", "3 pliki"), (7, "7 files", "7 plików")],
)
def test_a_count_chooses_the_form_even_after_being_stored(count, english, translated, polish):
    stored = Message.from_json(Plural("{count} file", "{count} files", count).to_json())
    assert (str(stored), stored.render(polish)) == (english, translated)


def test_translating_needs_no_qt():
    script = """
import sys
from soul.model.base.messages import Message
from soul.model.base.translations import Catalogue, catalogue_file
assert Message("About You").render(Catalogue(catalogue_file("zh"))) == "\\u5173\\u4e8e\\u4f60"
assert "PySide6" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
