"""A disk that is really full: a small tmpfs in a mount namespace of the test's own."""

import shutil
import subprocess
import sys

import pytest

PRIVATELY = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
SCRIPT = """
mount -t tmpfs -o size=2m tmpfs "$1"
cd "$1"
export XDG_CONFIG_HOME="$1" XDG_DATA_HOME="$2"
"$0" -m soul remember "First."
cat /dev/zero > filler 2> /dev/null || true
"$0" -m soul remember "Refused." || true
rm filler
"$0" -m soul remember "Third."
"$0" -m soul prefix
"""


@pytest.mark.parametrize("data", ["disk", "elsewhere"])
def test_a_full_disk_is_named_and_harms_nothing(tmp_path, data):
    (disk := tmp_path / "disk").mkdir()
    probe = [*PRIVATELY, 'mount -t tmpfs tmpfs "$0"', disk]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs Linux with user namespaces")
    command = [*PRIVATELY, SCRIPT, sys.executable, disk, tmp_path / data]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "the disk is full" in done.stderr
    assert done.stdout.endswith("<system_memory>\n- First.\n- Third.\n</system_memory>\n\n")
