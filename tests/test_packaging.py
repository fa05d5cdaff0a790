import runpy
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from soul import __version__

PACKAGING = Path(__file__).parent.parent / "packaging"


def test_the_generated_references_are_current():
    for path, text in runpy.run_path(str(PACKAGING / "reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run packaging/reference.py."


def test_the_appstream_data_lists_this_version_first():
    (metainfo,) = (PACKAGING / "linux").glob("*.metainfo.xml")
    assert ElementTree.parse(metainfo).find("releases/release").get("version") == __version__


@pytest.mark.skipif(sys.platform == "win32", reason="its stand-in for Python is a shell script")
@pytest.mark.parametrize("has_newer", [False, True])
def test_an_old_python_finds_a_newer_one_or_gets_advice(has_newer, home, monkeypatch):
    if has_newer:
        (home / "python3.13").write_text('#!/bin/sh\n[ "$1" = -c ] || exit 42\n')
        (home / "python3.13").chmod(0o755)
    main = runpy.run_path(str(PACKAGING / "dev.py"))["main"]
    main.__globals__["HOMEBREW_FOLDERS"] = ()
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(home))
        patch.setattr(sys, "version_info", (3, 9, 6))
        with pytest.raises(SystemExit) as ending:
            main("run")
    assert ending.value.code == 42 if has_newer else "Install uv" in ending.value.code
    assert isinstance(main.__globals__["call"].__annotations__["arguments"], str)
