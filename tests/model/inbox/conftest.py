import time

import pytest

from tests.support.logs import ClaudeLog


@pytest.fixture
def say(soul, home, project):
    """Types a prompt in a new session, scans, and gives what is pending."""

    def say(prompt, *, where=project, later=False, log=ClaudeLog, headless=False, **turn):
        start = time.time() + 60 if later else None
        log(home, where, start=start, headless=headless).turn(prompt, **turn)
        soul.history.scan()
        return soul.inbox.pending()

    return say


@pytest.fixture
def blog(home):
    """A second repository."""
    (home / "code" / "blog" / ".git").mkdir(parents=True)
    return home / "code" / "blog"
