import pytest

from soul.model.rules.detection.grammar import FRAMES
from soul.model.rules.detection.patterns import pattern, triggers
from soul.model.rules.detection.skeleton import MARKS, skeleton_of
from soul.model.rules.detection.vocabulary import chinese


def test_the_longest_phrase_wins():
    assert skeleton_of("From now on, don’t").words == ["", "from now on", ",", "dont"]


def test_one_pattern_reads_english_and_both_kinds_of_chinese():
    shape = pattern("BREAK DONT WORK CRAFT $")
    for sentence in ("Please don't write comments", "请不要写注释", "請不要寫註釋"):
        assert shape.search(skeleton_of(sentence).marks)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("BREAK NEVER WORK", "NEVER"),
        ("NEVER? ALWAYS* EACH{0,2} [^HENCE] WORK+", "WORK"),
        ("BREAK (NEVER | IN ALWAYS) | THE EACH", "NEVER ALWAYS EACH"),
        ("(NEVER | $) WORK (ALWAYS EACH)?", "WORK"),
    ],
)
def test_triggers_are_the_rarest_classes_that_a_match_needs(source, names):
    assert set(triggers(source)) == {MARKS[name] for name in names.split()}


def test_every_frame_can_be_triggered():
    assert [frame.name for frame in FRAMES if not frame.triggers] == []


def test_every_traditional_character_has_its_simplified_one():
    assert len(set(chinese.TRADITIONAL)) == len(chinese.SIMPLIFIED)
