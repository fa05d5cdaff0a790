import time

import pytest

from tests.model.briefing.helpers import read, write
from tests.support.logs import ClaudeLog
from tests.support.repositories import git

RULES = """\
# shop

## Errors
- Never swallow errors in handlers.
- Log with the request's id.

## Money
- Money is integer cents.

```sh
pnpm test
```
"""


class Repository:
    """A real repository with committed rules, which Soul has had a first look at."""

    def __init__(self, soul, home, root):
        self.soul, self.home, self.root, self.file = soul, home, root, root / "AGENTS.md"
        self.git("init", "--quiet", "--initial-branch=main")
        write(self.file, RULES)
        self.commit("Add the rules")
        soul.memory.projects.add(root)
        assert self.look() == []

    def git(self, *arguments):
        return git(self.root, *arguments).strip()

    def commit(self, message, author="Teammate"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "-m", message, f"--author={author} <someone@example.com>")
        return self.git("rev-parse", "HEAD")

    def edit(self, old, new):
        assert old in read(self.file)
        write(self.file, read(self.file).replace(old, new))

    def session(self, prompt="Fix the checkout test"):
        return ClaudeLog(self.home, self.root, start=time.time() - 1).prompt(prompt)

    def edit_in(self, log, old, new):
        self.edit(old, new)
        return log.tool("Edit", {"file_path": str(self.file), "old_string": old, "new_string": new})

    def look(self):
        self.soul.upkeep.catch_up()
        return self.soul.changes.unseen()

    def news(self):
        return [(c.author.kind, c.delta.removed, c.delta.added) for c in self.look()]


@pytest.fixture
def repo(soul, home, project):
    return Repository(soul, home, project)
