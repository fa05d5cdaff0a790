import runpy
from pathlib import Path
from xml.etree import ElementTree

from soul import __version__

PACKAGING = Path(__file__).parent.parent / "packaging"


def test_the_generated_references_are_current():
    for path, text in runpy.run_path(str(PACKAGING / "reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run packaging/reference.py."


def test_the_appstream_data_lists_this_version_first():
    (metainfo,) = (PACKAGING / "linux").glob("*.metainfo.xml")
    assert ElementTree.parse(metainfo).find("releases/release").get("version") == __version__
