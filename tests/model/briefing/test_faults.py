import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from soul.model.agents.registry import AGENT_IDS
from tests.model.briefing.helpers import agent_files, connect, disconnect, read, write
from tests.model.briefing.test_connecting import SETTINGS

KILLS_PER_AGENT = 8
COMING_AND_GOING = """
import sys
from soul.model.core import Soul
from soul.model.base.locations import Locations

connections = Soul(Locations.detect()).connections
plans = [connections.plan_connect(sys.argv[1]), connections.plan_disconnect(sys.argv[1])]
while True:
    for plan in plans:
        connections.apply(plan)
    print(flush=True)
"""


def contents(soul):
    """A kill can leave a temporary file, which nothing reads and the next write removes."""
    files = agent_files(soul).items()
    return {path: raw for path, raw in files if raw is not None and path.suffix != ".soul-tmp"}


@pytest.mark.parametrize("agent", AGENT_IDS)
def test_a_kill_leaves_each_file_old_or_new_and_the_next_attempt_finishes(soul, home, agent):
    write(soul.memory.about_you_file, "I use pnpm.")
    for name, text in SETTINGS[agent].items():
        write(home / name, text)
    old = contents(soul)
    connect(soul, agent)
    new = contents(soul)
    rng = random.Random(agent)
    for kill in range(KILLS_PER_AGENT):
        disconnect(soul, agent)
        assert contents(soul) == old
        command = [sys.executable, "-c", COMING_AND_GOING, agent]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            time.sleep(rng.uniform(0, 0.08))
            process.kill()
        now = contents(soul)
        assert all(now.get(path) in (old.get(path), new.get(path)) for path in now | new)
        assert now in (old, new) or soul.connections.status(agent).needs_repair
        if kill % 2:
            connect(soul, agent)
            assert contents(soul) == new


def test_parallel_changes_all_reach_the_block(soul, home):
    connect(soul, "codex")
    lines = [f"Habit number {number} is mine." for number in range(8)]
    commands = ([sys.executable, "-m", "soul", "remember", line] for line in lines)
    with ThreadPoolExecutor(len(lines)) as pool:
        assert not any(pool.map(subprocess.call, commands))
    assert all(line in read(home / ".codex/AGENTS.md") for line in lines)
