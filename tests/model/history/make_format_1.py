"""Make the store and the export in format_1/, which every later Soul must open.

    python -m tests.model.history.make_format_1

It refuses once there is a second format: the samples must then stay as they are.
"""

import gzip
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from soul.model.base.locations import Locations
from soul.model.core import Soul
from soul.model.storage.database.upgrade import MIGRATIONS
from tests.support.logs import ClaudeLog, CodexLog

SAMPLES = Path(__file__).with_name("format_1")
PROJECT = Path("/srv/shop")
START = 1_780_000_000


def fill(soul, home):
    claude = ClaudeLog(home, PROJECT, "claude-1", start=START)
    claude.turn("Always use pnpm, never npm.", "Switched to pnpm.").turn("记住：提交信息用中文")
    claude.prompt("Fix the cart.").write(PROJECT / "cart.py").run("pytest", "1 failed", failed=True)
    claude.todos({"Release": "pending"}).reply("Rounding is fixed.")
    CodexLog(home, PROJECT, "codex-1", start=START + 100).turn("Never push to main.")
    CodexLog(home, PROJECT, "codex-2", start=START + 200).turn("Something private.")
    soul.history.forget(session="codex-2")
    [cart] = soul.history.catalog.recall(keywords=["cart"])
    soul.history.rewrite_summary(cart.id, "Prices are now rounded once.")
    pending = {candidate.content: candidate for candidate in soul.inbox.pending()}
    soul.inbox.decisions.dismiss([pending["Never push to main."]])
    soul.memory.projects.update(PROJECT, lambda project: replace(project, name="Tea shop"))


def main():
    if len(MIGRATIONS) > 1:
        sys.exit(__doc__)
    SAMPLES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        with Soul(Locations(home, {}, home / "config", home / "data"), lambda: START + 300) as soul:
            fill(soul, home)
            soul.history.export(SAMPLES / "export.jsonl")
        store = (home / "data" / "soul.db").read_bytes()
        (SAMPLES / "soul.db.gz").write_bytes(gzip.compress(store, mtime=0))


if __name__ == "__main__":
    main()
