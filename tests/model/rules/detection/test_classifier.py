import json
import re
import runpy
from pathlib import Path

import pytest

from soul.model.rules.detection.grammar import FRAMES
from soul.model.rules.detection.reading import read
from soul.model.rules.detection.rules import find_rules

TRAINING = runpy.run_path(str(Path(__file__).parents[4] / "packaging" / "train_detection.py"))


def test_the_shipped_weights_are_what_the_script_trains():
    shipped = json.loads(TRAINING["WEIGHTS"].read_text(encoding="utf-8"))
    trained = TRAINING["train"]()
    for name in shipped.keys() | trained.keys():
        assert shipped.get(name, 0) == pytest.approx(trained.get(name, 0), abs=0.03), name


@pytest.mark.parametrize("name", ["system", "project", "passing"])
def test_every_sentence_with_a_base_keyword_is_offered(name):
    keyword = re.compile(r"记住|\b(always|never|prefer)\b", re.IGNORECASE)
    with_keyword = [line for line in TRAINING["sentences"](name) if keyword.search(line)]
    assert with_keyword
    assert [line for line in with_keyword if not find_rules(line)] == []


@pytest.mark.parametrize("name", ["system", "project", "passing"])
def test_no_frame_matches_without_one_of_its_triggers(name):
    for sentence in TRAINING["sentences"](name):
        marks = read(sentence).marks
        for frame in FRAMES:
            assert not frame.shape.search(marks) or set(frame.triggers) & set(marks), frame.name
