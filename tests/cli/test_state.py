import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "soul", "state"]


def test_set_creates_the_file_and_show_reads_it(cli, project):
    assert cli("state", "show", "--json").json["exists"] is False
    assert list(project.iterdir()) == [project / ".git"]
    cli("state", "set", "task", "1.10")
    cli("state", "set", "next_steps", '["A", "修复", 1.10]')
    shown = cli("state", "show", "--json").json
    assert (shown["task"], shown["next_steps"]) == ("1.10", ["A", "修复", "1.10"])
    assert (shown["body"].strip(), shown["stale"]) == ("## Context", False)
    assert "  - 修复" in cli("state", "show").out


def test_setting_updated_is_not_stamped_over(cli):
    shown = cli("state", "set", "updated", "2020-01-01T00:00:00Z", "--json").json
    assert (shown["updated"], shown["stale"]) == ("2020-01-01T00:00:00Z", True)


def test_a_bad_value_creates_nothing(cli, project):
    outcome = cli("state", "set", "next_steps", "[oops")
    assert (outcome.status, "list of strings" in outcome.err) == (1, True)
    assert not (project / "SESSION_STATE.md").exists()


def test_validate_and_show_name_the_line(cli, project):
    (project / "SESSION_STATE.md").write_text("---\nproject: a\ntask: b: c\n---\n", "utf-8")
    for action in ("validate", "show"):
        outcome = cli("state", action)
        assert outcome.status == 1
        assert "line 3: Invalid YAML" in outcome.out + outcome.err


def test_a_subfolder_gets_its_own_state_on_request(cli, project):
    (project / "web").mkdir()
    cli("state", "set", "task", "Whole", "--project", project / "web")
    cli("state", "set", "task", "Part", "--project", project / "web", "--here")
    assert cli("state", "show", "--json").json["task"] == "Whole"
    assert cli("state", "show", "--json", "--project", project / "web").json["task"] == "Part"


def test_chinese_survives_a_locale_that_is_not_utf8(project):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = os.environ | plain | {"PYTHONIOENCODING": "gbk"}
    output = subprocess.check_output(
        [*COMMAND, "set", "task", "结账🎉"], cwd=project, env=environment
    )
    assert "task: 结账🎉".encode() in output
    assert "task: 结账🎉".encode() in (project / "SESSION_STATE.md").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit")
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a: " + "[" * 100_000, "nested more than 32"),
        ("a:\n" + "- " * 50_000, "nested more than 32"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        ("a: [" + "b, " * 1_000_000 + "]", "larger than 128 KB"),
        ("a: " + "b" * 5_000_000, "larger than 4 MB"),
    ],
    ids=["brackets", "lists", "aliases", "front matter", "file"],
)
def test_a_file_past_a_limit_is_refused_within_a_cap(project, source, cause):
    (project / "SESSION_STATE.md").write_text(f"---\n{source}\n---\n", encoding="utf-8")
    capped = ["sh", "-c", 'ulimit -v 200000; ulimit -t 5; exec "$@"', "sh", *COMMAND]
    run = subprocess.run([*capped, "set", "task", "A"], cwd=project, capture_output=True)
    assert (run.returncode, cause.encode() in run.stderr) == (1, True)
