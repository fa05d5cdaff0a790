"""Bring the gettext catalogues in step with the source, and list what is still to translate."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import polib

from soul.model.base.messages import Message
from soul.model.base.translations import LANGUAGES, catalogue_file

SOURCE = Path(__file__).resolve().parent.parent / "app" / "soul"
# The command line, what agents are told and what runs before Qt loads speak English only.
ENGLISH_ONLY = (
    SOURCE / "cli",
    SOURCE / "mcp",
    SOURCE / "model" / "caller.py",
    SOURCE / "gui" / "main.py",
)
TAKES_TWO_FORMS = ("Plural", "counted")


def source_strings() -> dict[str, str]:
    """Each template with words of its own, and its plural form if it has one."""
    found = {}
    for _, forms in _calls():
        one, many, *_ = [str(f.value) if isinstance(f, ast.Constant) else "" for f in forms] + [""]
        if re.search("[A-Za-z]", re.sub(r"\{\w+\}", "", one)):
            found[one] = many
    return found


def untranslatable_calls() -> list[str]:
    """Where a template is neither a literal nor passed on from another message."""
    return [
        f"{path.relative_to(SOURCE)}:{form.lineno}"
        for path, forms in _calls()
        for form in forms
        if not isinstance(form, ast.Constant)
        and not ast.unparse(form).endswith(("template", "one", "many"))
    ]


def update(path: Path) -> list[str]:
    """Add new templates and drop those that are gone. Gives the untranslated ones."""
    catalogue = polib.pofile(str(path), wrapwidth=0)
    known = {(entry.msgid, entry.msgid_plural): entry for entry in catalogue}
    forms = int(re.findall(r"nplurals=(\d+)", catalogue.metadata["Plural-Forms"])[0])
    catalogue.clear()
    for one, many in sorted(source_strings().items()):
        blanks = dict.fromkeys(range(forms), "") if many else {}
        entry = known.get((one, many)) or polib.POEntry(
            msgid=one, msgid_plural=many, msgstr_plural=blanks
        )
        entry.flags = sorted({*entry.flags, *["python-brace-format"] * ("{" in one)})
        catalogue.append(entry)
    catalogue.save(newline="\n")
    return [entry.msgid for entry in catalogue.untranslated_entries()]


def _calls() -> Iterator[tuple[Path, list[ast.expr]]]:
    paths = [p for p in SOURCE.rglob("*.py") if not any(map(p.is_relative_to, ENGLISH_ONLY))]
    nodes = [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    takes_template = {"tr", "Message", "SoulError", *TAKES_TWO_FORMS} | {
        node.name
        for _, node in nodes
        if isinstance(node, ast.ClassDef)
        and "SoulError" in map(ast.unparse, node.bases)
        and "__init__" not in (getattr(member, "name", "") for member in node.body)
    }
    uses_messages = {
        path
        for path, node in nodes
        if isinstance(node, ast.ImportFrom) and node.module == Message.__module__
    }
    for path, node in nodes:
        if path not in uses_messages and not path.is_relative_to(SOURCE / "gui"):
            continue  # a log reader has a Message of its own
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func)) in takes_template:
            yield path, node.args[: 2 if name in TAKES_TWO_FORMS else 1]


if __name__ == "__main__":
    for code in sorted(LANGUAGES.keys() - {"en"}):
        for template in update(catalogue_file(code)):
            print(f"{code}: {template}")
