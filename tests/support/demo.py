"""A home with something in every pane, for screenshots and for tests of the whole window."""

import os
import time

from tests.support.logs import ClaudeLog, CodexLog

HOUR, DAY = 3600, 86400
PERSONAL = """\
## How I work
- Answer briefly; show the diff first.
- Ask before adding a dependency.
- 提交信息用中文。

## Tools
- Use `uv` for Python, never bare pip.
- Prefer `rg` over grep.

## Goals
- Ship the shop's checkout by March.
- Get better at Rust.
"""
SHOP = """\
# shop
A storefront in TypeScript, on Postgres.

## Commands
- Install with `npm install`.
- Run `pnpm test` before every commit.
- Seed the database with `scripts/legacy-seed.sh`.

## Conventions
- Money is integer cents, never a float.
- Migrations are append-only.
- API handlers live in `src/routes/`.
"""


def furnish(soul):
    """Gives the shop project's folder."""
    home, now = soul.storage.locations.home, time.time()
    shop, blog, api = (home / "code" / name for name in ("shop", "blog", "billing-api"))
    docs = [home / "code" / name for name in ("payments-sdk", "design-notes")]
    for folder in (shop / ".git", blog / ".git", api / ".git", shop / "src" / "routes", *docs):
        folder.mkdir(parents=True, exist_ok=True)
    _write(soul.memory.about_you_file, PERSONAL)
    _write(shop / "AGENTS.md", SHOP)
    _write(shop / "package.json", '{"scripts": {"test": "vitest"}}')
    _write(shop / "scripts" / "seed.ts", "")
    os.utime(shop / "AGENTS.md", (now - 2 * HOUR, now - 2 * HOUR))
    soul.memory.projects.add_reference(shop, docs[0], "The payment provider's client")
    soul.memory.projects.add_reference(shop, docs[1], "Why checkout works as it does")
    steps = ["handle declined cards", "add refund tests"]
    task = {"task": "Move checkout to the new payment API", "status": "active", "next_steps": steps}
    soul.states.write(shop / "SESSION_STATE.md", task | {"last_action": "Ported the card form"})
    soul.states.write(api / "SESSION_STATE.md", {"task": "Rotate the keys", "status": "blocked"})
    _write_logs(home, now, shop, blog, api)
    soul.upkeep.scan()
    for agent in ("claude", "codex"):
        soul.briefing.connections.apply(soul.briefing.connections.plan_connect(agent))
    (home / ".config" / "opencode").mkdir(parents=True, exist_ok=True)
    return shop


def _write_logs(home, now, shop, blog, api):
    ClaudeLog(home, blog, start=now - 8 * DAY).turn(
        "Proofread the draft.", "I changed “colour” to “color” throughout."
    ).turn("Change that back. In this repo, always use British spelling.")
    ClaudeLog(home, blog, start=now - 9 * DAY).turn("Never commit unless I ask.")
    CodexLog(home, api, start=now - 5 * DAY).turn("don't commit until I say so")
    ClaudeLog(home, api, start=now - 3 * DAY).turn(
        "The export is slow. From now on, write the failing test before the fix."
    )
    log = ClaudeLog(home, shop, start=now - DAY)
    log.turn(
        "Move checkout to the new payment API. Never commit unless I ask.",
        "Checkout now creates a payment intent. Declined cards are not handled yet.",
        writes=["src/routes/checkout.ts"],
        runs=["pnpm test"],
        seconds=90,
    )
    log.turn("Set up linting.", "Biome now lints and formats the code.", writes=["biome.json"])
    log.turn("Why do refunds round down?", "Refunds use integer cents; the remainder is kept.")
    CodexLog(home, shop, start=now - 2 * HOUR).turn("No. Always use pnpm, never npm.")


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
