"""Finds the strings that need translating. Run it to list those that a catalogue lacks.

python -m tests.support.strings zh
"""

import ast
import json
import re
import sys
from pathlib import Path

import soul
from soul.model.base.locations import resource
from soul.model.base.messages import Message

SOURCE = Path(soul.__file__).parent
# The command line, the MCP server and what runs before Qt loads speak English only.
ENGLISH_ONLY = (SOURCE / "cli", SOURCE / "mcp", SOURCE / "gui" / "main.py")


def _calls():
    paths = [p for p in SOURCE.rglob("*.py") if not any(map(p.is_relative_to, ENGLISH_ONLY))]
    trees = {path: ast.parse(path.read_bytes()) for path in paths}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    takes_template = {"tr", "Message", "SoulError"} | {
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
        if isinstance(node, ast.Call) and ast.unparse(node.func) in takes_template and node.args:
            yield path, node.args[0]


def source_strings():
    """Templates with words of their own."""
    templates = {first.value for _, first in _calls() if isinstance(first, ast.Constant)}
    return {text for text in templates if re.search("[A-Za-z]", re.sub(r"\{\w+\}", "", text))}


def untranslatable_calls():
    """Where a template is neither a literal nor passed on from another message."""
    return [
        f"{path.relative_to(SOURCE)}:{first.lineno}"
        for path, first in _calls()
        if not isinstance(first, ast.Constant) and not ast.unparse(first).endswith("template")
    ]


if __name__ == "__main__":
    known = json.loads(resource(f"translations/{sys.argv[1]}.json").read_bytes())
    missing = dict.fromkeys(sorted(source_strings() - known.keys()), "")
    print(json.dumps(missing, indent=2, ensure_ascii=False))
