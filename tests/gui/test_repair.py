"""The window goes on with a database that another process has repaired."""

import subprocess
import sys

from tests.model.storage.test_repair import root_of, wipe
from tests.support.logs import ClaudeLog


def test_cards_stay_and_new_ones_arrive_after_a_repair(qtbot, launch, soul, say, home, project):
    say("Always use pnpm, never npm.")
    soul.storage.close()
    path = soul.storage.database.path
    wipe(path, root_of(path, "turn_index_data"))
    desktop = launch()
    subprocess.run(
        [sys.executable, "-m", "soul", "search", "pnpm"], check=True, capture_output=True
    )
    qtbot.waitUntil(lambda: "Nothing was lost" in desktop.window.trouble.text)
    ClaudeLog(home, project).turn("Never commit to main.")
    qtbot.waitUntil(lambda: len(desktop.feed.listing.suggested) == 2, timeout=20_000)
