import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soul.model.agents.formats.json_edit import JsonText
from soul.model.agents.formats.jsonc import JSON5, JSONC, STRICT, Reader

WORDS = st.text('a,/*}"\\中\n', max_size=4)
VALUES = st.recursive(
    st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(WORDS, VALUES, max_size=4)
INDENTS = st.sampled_from([None, 0, 2, "\t"])


@settings(derandomize=True, deadline=None, database=None)
@given(OBJECTS, VALUES, INDENTS)
def test_a_value_that_is_added_and_removed_leaves_the_text_as_it_was(settings, value, indent):
    text = json.dumps(settings, indent=indent)
    added = JsonText(text, STRICT).append(("new", "list"), value)
    assert json.loads(added.text) == settings | {"new": {"list": [value]}}
    assert added.remove(("new", "list", 0)).text == text


@settings(derandomize=True, deadline=None, database=None)
@given(OBJECTS.filter(bool), st.data())
def test_any_member_can_go_and_every_comment_stays(settings, data):
    text = json.dumps(settings, indent=1).replace("\n", " // why, }\n")
    key = data.draw(st.sampled_from(list(settings)))
    inside = json.dumps(settings.pop(key), indent=1).count("\n")
    shorter = JsonText(text, JSONC).remove((key,)).text
    assert Reader(shorter, JSONC).load() == settings
    assert shorter.count("// why") == text.count("// why") - inside


GAPS = st.sampled_from(["", " ", "\n", "\n\t", "/* , } */", " // ]\n"])


@st.composite
def jsonc_texts(draw):
    """With a comment or white space at any place where one may stand."""

    def write(value):
        if isinstance(value, dict):
            parts = [f"{write(key)}:{write(item)}" for key, item in value.items()]
        elif isinstance(value, list):
            parts = list(map(write, value))
        else:
            return draw(GAPS) + json.dumps(value) + draw(GAPS)
        inside = ",".join(parts) + "," * (bool(parts) and draw(st.booleans())) + draw(GAPS)
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"

    return write(draw(OBJECTS))


@given(jsonc_texts(), WORDS, VALUES)
def test_setting_and_removing_a_key_changes_no_other_in_any_layout(text, key, value):
    before = JsonText(text, JSONC)
    after = before.set((key,), value)
    assert after.get(()) == before.get(()) | {key: value}
    others = {name: item for name, item in before.get(()).items() if name != key}
    assert after.remove((key,)).get(()) == others
    if key not in before.get(()):
        characters = iter(after.text)
        assert all(character in characters for character in text)


def test_a_key_that_is_there_twice_is_removed_for_good():
    assert JsonText('{"a": 1, "b": 2, "b": 3}', STRICT).remove(("b",)).text == '{"a": 1}'


def test_a_whole_number_in_json5_stays_whole():
    assert repr(Reader("{id: 9007199254740993}", JSON5).load()) == "{'id': 9007199254740993}"


def test_an_addition_follows_the_files_style():
    text = '{\n\t"a": 1, // one\n}\n'
    assert JsonText(text, JSONC).set(("b",), [2]).text == (
        '{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t],\n}\n'
    )


def test_the_nesting_limit_is_a_hundred_levels():
    def nested(levels):
        return Reader('{"a":' * levels + "1" + "}" * levels, STRICT)

    assert nested(100).load()
    with pytest.raises(ValueError, match="100 levels"):
        nested(101).load()


def test_json5_is_read():
    text = "/* c */ {名: 'it\\'s', $b: [+1, .5, 0xF,], c: 'a\\\nb\\x41\\ud83d\\ude42', d: null}"
    assert Reader(text, JSON5).load() == {"名": "it's", "$b": [1, 0.5, 15], "c": "abA🙂", "d": None}


@pytest.mark.parametrize("text", ["{,}", '{"a" 1}', '{"a": 1 "b": 2}', "{} {}", "{/* ", "{a: }"])
def test_broken_text_is_refused_with_its_line(text):
    with pytest.raises(ValueError, match="line 1"):
        Reader(text, JSON5).load()
