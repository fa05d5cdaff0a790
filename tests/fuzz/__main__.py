"""Fuzz one of Soul's own parsers: python -m tests.fuzz TARGET CORPUS [libFuzzer's flags]

CORPUS is a folder of sample inputs, to which the fuzzer adds.
"""

import sys

import atheris

with atheris.instrument_imports(include=["soul"]):
    from tests.fuzz.targets import TARGETS

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTARGET is one of {', '.join(TARGETS)}.")
target = TARGETS[sys.argv.pop(1)]
atheris.Setup(sys.argv, target)
atheris.Fuzz()
