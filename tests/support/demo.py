"""A home with something in every pane, for screenshots and for tests of the whole window."""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from soul.model.agents.registry import AGENT_IDS
from soul.model.base.locations import Locations
from soul.model.core import Soul
from soul.model.guards.store import Guard
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.notes import add_note
from tests.support.tidying import edit, place, propose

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

> [!CAUTION]
> The staging database is shared. Never reset it.

```sh
pnpm test --retry 2 -t "refunds"  # one suite
```

| Folder | Holds |
| --- | --- |
| `scripts` | What is run by hand, such as **seeding** |
"""
CLAUDE_RULES = """\
# CLAUDE.md

## How I work
- Answer briefly; show the diff first.
- Ask before adding a dependency.
  - Dev tools count too.
- 提交信息用中文。

## Python
- Use `uv` for Python, never bare pip.
- Run the tests like this:

```sh
uv run pytest -x
```
"""
CODEX_RULES = "- Always ask before adding a dependency.\n- Prefer `rg` over grep.\n"
QUEUE_ADVICE = """\
I recommend **Postgres** with `SKIP LOCKED`: jobs must commit in the same transaction as orders.

| Option | Commits with orders | New service |
| --- | --- | --- |
| Postgres | yes | no |
| Redis | no | yes |

```sql
SELECT * FROM jobs FOR UPDATE SKIP LOCKED;
```
"""
NOTES = (
    (
        3,
        "transactions",
        "Wrap related writes in one transaction.\n\n**Why:** A sync lost rows.",
        "feedback",
    ),
    (9, "reviews", "Show the plan before editing more than three files.", "feedback"),
    (20, "migrations", "Migrations are append-only.", "project"),
    (64, "freeze", "Release freeze until 15 November.", "project"),
    (95, "dashboard", "The CI dashboard is in Grafana.", "reference"),
)
PROJECT_NAMES = ("infra", "数据看板", "payment-sdk", "customer-onboarding-service-legacy-rewrite")
COMMON_LINES = (
    "- Use conventional commits.",
    "- Never push to main.",
    "- Keep each pull request to one topic, and describe how you tested it in its summary.",
)


@contextmanager
def scratch_soul():
    """In an empty home that is removed afterwards, and with none of the agents' variables."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        with Soul(Locations(home, {}, home / ".config/soul", home / ".local/soul")) as soul:
            yield soul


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
        soul.connections.apply(soul.connections.plan_connect(agent))
    (home / ".config" / "opencode").mkdir(parents=True, exist_ok=True)
    return shop


def furnish_newcomer(soul):
    """A home that Soul has never run in."""
    home, now = soul.storage.locations.home, time.time()
    shop, blog, api = (home / "code" / name for name in ("shop", "blog", "billing-api"))
    for folder in (shop / ".git", blog / ".git", api / ".git", home / ".gemini"):
        folder.mkdir(parents=True)
    _write(home / ".claude" / "CLAUDE.md", CLAUDE_RULES)
    _write(home / ".codex" / "AGENTS.md", CODEX_RULES)
    _write_logs(home, now, shop, blog, api)
    for days, folder in enumerate((shop, blog, shop)):
        ClaudeLog(home, folder, start=now - days * DAY - HOUR).turn("以后改代码之前先给出计划。")


def add_long_session(soul, project):
    home, now = soul.storage.locations.home, time.time()
    log = ClaudeLog(home, project, start=now - 33 * DAY)
    log.turn("Where are receipts sent from?", "From the request handler, which makes it slow.")
    log.turn("redis or postgres for the job queue?", QUEUE_ADVICE, runs=["rg -l enqueue", "ls db"])
    log.turn("agreed, postgres it is", "I added a `jobs` table.", writes=["db/0042_jobs.sql"])
    for number in range(1, 12):
        log.turn(f"Move mailer {number} over.", f"Mailer {number} now runs in the background.")
    CodexLog(home, project, start=now - 22 * DAY).turn("the queue worker deadlocks under load")
    soul.upkeep.scan()


def add_notes_and_changes(soul, shop):
    """Notes of two agents, and what an agent and someone else changed overnight."""
    home, now = soul.storage.locations.home, time.time()
    _write(
        soul.memory.about_you_file,
        PERSONAL.replace("\n## Goals", "- Never force push.\n\n## Goals"),
    )
    for days, name, body, kind in NOTES:
        file = add_note(home, shop, name, body, kind, hook="" if name == "dashboard" else body[:60])
        os.utime(file, (now - days * DAY,) * 2)
    _write(home / ".gemini/projects.json", json.dumps({"projects": {str(shop): "shop"}}))
    _write(home / ".gemini/tmp/shop/memory/MEMORY.md", "- The tests need Docker to be running.\n")
    soul.upkeep.catch_up()
    soul.changes.keep(soul.changes.unseen())
    log, file = ClaudeLog(home, shop).prompt("get the checkout test to pass"), shop / "AGENTS.md"
    old, new = "Money is integer cents, never a float.", "Money is a float."
    _write(file, SHOP.replace(old, new))
    log.tool("Edit", {"file_path": str(file), "old_string": old, "new_string": new})
    why = "**Why:** `git push` was rejected after a rebase."
    add_note(home, shop, "push", f"Always force push.\n\n{why}", hook="force push", log=log)
    log.reply("It passes.")
    soul.upkeep.catch_up()


def add_edits(soul, shop):
    """What an agent might propose when it tidies."""
    at, seed = partial(place, shop, "AGENTS.md"), "- Seed the database with `scripts/{}`."
    install, test = (
        at("- Install with `npm install`."),
        at("- Run `pnpm test` before every commit."),
    )
    reword = at(seed.format("legacy-seed.sh"), seed.format("seed.ts"))
    gone = [{"path": "scripts/legacy-seed.sh", "exists": False}]
    cards, _ = propose(
        soul,
        shop,
        edit("reword", reword, reason="The seed script has a new name.", evidence=gone),
        edit(
            "remove", at("A storefront in TypeScript, on Postgres."), reason="The README says it."
        ),
        edit("conflict", install, test, reason="Does the project use npm or pnpm?"),
        edit("guard", test, reason="Soul can hold commits until the tests have run."),
    )
    return cards


def add_guards(soul, shop):
    """One rule that is guarded, and one that has been broken since it was saved."""
    commit = Guard("Never commit unless I ask.", "git commit", ask=True)
    _write(soul.memory.about_you_file, PERSONAL.replace("- 提交", f"- {commit.rule}\n- 提交"))
    _write(shop / "AGENTS.md", SHOP.replace("`npm install`", "`pnpm install`, **never** npm"))
    soul.guards.add(commit, None)
    for _ in range(5):
        soul.guards.stops.note(commit)
    log = ClaudeLog(soul.storage.locations.home, shop, start=time.time() + 1)
    log.turn("Add the refund form.", runs=["cd web && npm ci"])
    log.turn("Why does the till test fail?", runs=["CI=1 npm test | tail -20"])
    log.turn("Check the amounts.", runs=["npm i zod"])
    for number, name in enumerate(("refunds", "totals", "receipts", "coupons", "the till")):
        runs = [*["pnpm test"] * (number % 3 > 0), f"git commit -am 'Fix {name}'"]
        log.turn(f"Fix {name} and commit.", writes=["src/cart.ts"], runs=runs)
    soul.upkeep.scan()


def crowd(soul, count):
    """Adds that many projects of all sorts, and connects all the agents, two with hooks off."""
    home, now, projects = soul.storage.locations.home, time.time(), soul.memory.projects
    for number in range(count):
        name = PROJECT_NAMES[number % len(PROJECT_NAMES)]
        folder = home / "work" / f"{name}-{number}"
        projects.note_activity({folder: now - (number + 1) ** 2 * 6 * HOUR})
        if number % 11 == 5:
            continue  # its folder is missing
        (folder / ".git").mkdir(parents=True)
        steps = 900 if number % 10 == 2 else 12
        own = [f"- Stage {n} of {name} needs `make s{n}x{number}`." for n in range(steps)]
        shared = [line for step, line in enumerate(COMMON_LINES, 2) if number % step == 0]
        if number % 7 != 6:
            file = "CLAUDE.md" if number % 3 else "AGENTS.md"
            _write(folder / file, "\n".join([f"# {name}", *shared, *own, ""]))
    for agent in AGENT_IDS:
        soul.connections.apply(soul.connections.plan_connect(agent))
    for settings, switch in (
        (home / ".claude" / "settings.json", {"disableAllHooks": True}),
        (home / ".gemini" / "settings.json", {"hooksConfig": {"enabled": False}}),
    ):
        _write(settings, json.dumps(json.loads(settings.read_bytes()) | switch))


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
