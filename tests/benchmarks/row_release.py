"""Processor time beside the last release. The two take turns, each in a home of its own."""

import json
import shutil
import subprocess
import sys
from statistics import median

from tests.benchmarks.harness import Home, Row, ratio_row, skipped_row
from tests.benchmarks.row_scan import first_scan
from tests.benchmarks.row_window import PROBE, memory_text
from tests.support.screen import Screen

ROUNDS, SLOW_ROUNDS = 40, 7
GUARD = ("guard", "add", "--rule", "Use pnpm, not npm.", "--command", "npm")
STATE = "---\ntask: Move to cents\nnext_steps:\n  - Round the totals\n---\n"


def measure(bench):
    if bench.beside is None:
        yield skipped_row("Beside the last release", "", "needs --beside")
        return
    ours = bench.with_logs()
    theirs = Home(bench.home("release").path, (str(bench.beside / "bin/soul"),))
    shutil.copytree(ours.logs, theirs.logs)
    shutil.copy(ours.path / "manifest.json", theirs.path)

    def compare(name, most, cpu_of, rounds=ROUNDS):
        pairs = [(cpu_of(ours), cpu_of(theirs)) for _ in range(rounds)]
        new, old = (f"{median(times) * 1000:,.0f} ms" for times in zip(*pairs, strict=True))
        ratio = median(one / other for one, other in pairs)
        figures = (new, f"{old} in the last release", f"{ratio:.2f}×", f"≤ {most:g}×")
        return Row(f"{name}, CPU", *figures, ratio <= most)

    name = f"First scan of {bench.megabytes:g} MB"
    yield compare(name, 0.85, lambda home: first_scan(home).cpu, SLOW_ROUNDS)
    project, word = ours.manifest["projects"][0], ours.manifest["markers"][0]["word"]
    for home in (ours, theirs):
        furnish(home, project)

    def command(*words, says):
        return lambda home: checked(home.soul(*words, cwd=project), says)

    def hook(event, says, **request):
        def run(home):
            file = home.path / "request.json"
            file.write_text(json.dumps({"cwd": project, **request}), encoding="utf-8")
            with file.open("rb") as stdin:
                return checked(home.soul("hook", "claude", event, stdin=stdin), says)

        return run

    def call(script, says):
        return hook("tool", says, tool_name="Bash", tool_input={"command": script})

    yield compare("`soul prefix`", 0.65, command("prefix", says="<recent_turns>"))
    yield compare("`soul search`", 0.75, command("search", "--all", word, says=word))
    yield compare("Tool hook, a refused call", 0.75, call("npm test", "deny"))
    yield compare("Tool hook, an unguarded command", 1, call("pnpm test", ""))
    yield compare("Session-start hook", 1, hook("start", "<recent_turns>", source="startup"))
    if sys.platform == "linux" and shutil.which("Xvfb"):
        with Screen(ours.path) as screen:
            megabytes = {ours.path: [], theirs.path: []}

            def paint(home):
                python = bench.beside / "bin/python" if home is theirs else sys.executable
                display = f"DISPLAY={screen.environment['DISPLAY']}"
                figures = json.loads(home.run("env", display, python, "-P", PROBE, "paint").output)
                megabytes[home.path].append(figures["megabytes"])
                return figures["cpu"]

            yield compare("First paint of the window", 0.8, paint, SLOW_ROUNDS)
        sizes, against = map(median, megabytes.values()), "in the last release"
        yield ratio_row("Memory of the window", *sizes, most=1.05, unit="MB", against=against)


def furnish(home, project):
    folder, about_you = home.path / project, home.path / ".config/do-what/shared/system.md"
    for made in (folder, about_you.parent, home.config):
        made.mkdir(parents=True, exist_ok=True)
    about_you.write_text(memory_text(2000), encoding="utf-8")
    (home.config / "window.ini").write_text("[dismissed]\nwelcome=true\n", encoding="utf-8")
    (folder / "SESSION_STATE.md").write_text(STATE, encoding="utf-8")
    home.soul(*GUARD, stderr=subprocess.DEVNULL)
    home.soul("scan")


def checked(cost, says):
    assert says in cost.output, cost.output
    return cost.cpu
