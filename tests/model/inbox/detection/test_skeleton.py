from soul.model.inbox.detection.skeleton import pattern, skeleton_of
from soul.model.inbox.detection.vocabulary import chinese


def test_the_longest_phrase_wins():
    assert skeleton_of("From now on, don’t").words == ["", "from now on", ",", "dont"]


def test_one_pattern_reads_english_and_both_kinds_of_chinese():
    shape = pattern("BREAK DONT WORK CRAFT $")
    for sentence in ("Please don't write comments", "请不要写注释", "請不要寫註釋"):
        assert shape.search(skeleton_of(sentence).marks)


def test_every_traditional_character_has_its_simplified_one():
    assert len(set(chinese.TRADITIONAL)) == len(chinese.SIMPLIFIED)
