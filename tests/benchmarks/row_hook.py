"""The tool hook's quick path, beside a bare interpreter."""

import json
import sys

from msgspec.structs import replace

from soul.model.guards.store import Guard
from tests.benchmarks.harness import ratio_row, typical

ROUNDS = 30
GUARDS = (
    Guard("Use pnpm, not npm.", "npm"),
    Guard("Never commit unless I ask.", "git commit", ask=True),
    Guard("Never edit .env.", write=".env"),
    Guard("Lint before every push.", "git push", after=("make lint",)),
    Guard("Use the logger.", write="*.js", adding="console.log"),
)


def measure(bench):
    """With guards and a scoped rule that do not concern the calls, and a sandbox elsewhere."""
    home = bench.scanned()
    with home.open() as soul:
        project = soul.memory.projects.all()[0].path
        project.mkdir(parents=True, exist_ok=True)
        for guard in GUARDS:
            soul.guards.add(guard, None)
        rule = project / ".cursor/rules/api.mdc"
        rule.parent.mkdir(parents=True, exist_ok=True)
        rule.write_text("---\nglobs: api/**\n---\nValidate each body.\n", encoding="utf-8")
        other = home.path / "sandboxed"
        other.mkdir(exist_ok=True)
        soul.memory.projects.update(other, lambda now: replace(now, sandbox=True))
    request = home.path / "tool-request.json"

    def hook(tool, event="tool", **arguments):
        call = {"cwd": str(project), "tool_name": tool, "tool_input": arguments}
        request.write_text(json.dumps(call), encoding="utf-8")
        with request.open("rb") as stdin:
            return home.soul("hook", "claude", event, stdin=stdin)

    def one_round():
        return (
            home.run(sys.executable, "-c", "pass"),
            hook("Bash", command="cd web && git status && pnpm test | tail"),
            hook("Write", file_path=str(project / "web/till.js"), content="process.env\n" * 500),
            hook("Bash", "after", command="pnpm test"),
        )

    bare, *ours = map(typical, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    assert "deny" in hook("Bash", command="npm test").output
    for name, cost in zip(("command", "write", "command's end"), ours, strict=True):
        assert not cost.output
        title, times = f"Tool hook, an unguarded {name}, CPU", (cost.cpu * 1000, bare.cpu * 1000)
        yield ratio_row(title, *times, most=2.5, unit="ms", against="`python -c pass`")
