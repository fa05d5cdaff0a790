import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.gui.driving import settle

SOUL = [sys.executable, "-m", "soul"]
ROUNDS = 8
OUTSIDE_EDITOR = """
import sys, time
for number in range(100):
    with open(sys.argv[1], "a") as file:
        file.write(f"- editor {number}\\n")
    time.sleep(0.03)
"""


def test_window_commands_mcp_and_an_editor_lose_no_line(qtbot, desktop, soul, project):
    """MCP cannot write memory: it proposes lines, which commands then accept."""
    path = project / "AGENTS.md"
    path.write_text("- start\n")
    edit = desktop.window.project.editor.edit
    qtbot.waitUntil(lambda: edit.text == "- start\n")

    def run(*command, **options):
        done = subprocess.run(command, cwd=project, capture_output=True, **options)
        assert done.returncode == 0, done.stderr
        return done

    def remember():
        for number in range(ROUNDS):
            run(*SOUL, "remember", f"command {number}", "--project", project)

    def propose_and_accept():
        for number in range(ROUNDS):
            call = {"name": "propose_memory", "arguments": {"content": f"agent {number}"}}
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            run(*SOUL, "mcp", input=json.dumps(request).encode() + b"\n")
            (card,) = json.loads(run(*SOUL, "candidates", "--json").stdout)
            run(*SOUL, "accept", card["id"], "--project", project)

    typed = 0
    with ThreadPoolExecutor() as pool:
        others = [pool.submit(remember), pool.submit(propose_and_accept)]
        others.append(pool.submit(run, sys.executable, "-c", OUTSIDE_EDITOR, path))
        while not all(other.done() for other in others):
            edit.insertPlainText(f"- window {typed}\n")
            typed += 1
            if typed % 2:
                desktop.app.documents.save_all()
            qtbot.wait(40)
    for other in others:
        other.result()
    desktop.app.documents.save_all()
    settle()
    counts = {"command": ROUNDS, "agent": ROUNDS, "editor": 100, "window": typed}
    expected = ["- start", *(f"- {who} {n}" for who, count in counts.items() for n in range(count))]
    assert sorted(path.read_text().splitlines()) == sorted(expected)
