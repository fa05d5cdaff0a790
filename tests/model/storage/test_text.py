import codecs
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.base.messages import SoulError
from soul.model.storage.files.text_file import TextFile

PATH = Path("AGENTS.md")
awkward_text = st.text("ab 中😀\r\n\t\u00a0\u2028\u2029\x85")


@given(awkward_text, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unedited_text_keeps_its_bytes(text, codec):
    file = TextFile.decode(PATH, text.encode(codec))
    assert file.encode(file.text) == file.raw


@given(awkward_text, awkward_text)
def test_edited_text_reads_back_as_it_was_written(before, after):
    edited = after.replace("\r", "")
    raw = TextFile.decode(PATH, before.encode()).encode(edited)
    assert TextFile.decode(PATH, raw).text == edited


def test_mixed_line_endings_stay_with_their_lines():
    file = TextFile.decode(PATH, b"one\r\ntwo\nthree\r\n")
    assert file.encode("one\nnew\ntwo\nthree\n") == b"one\r\nnew\r\ntwo\nthree\r\n"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("# 约定\n- 金额用整数\n", "gbk"),
        ("# 約束\n- テストを先に書く\n", "cp932"),
        ("# Café\n- naïve “quotes”\n", "cp1252"),
        ("# Notes\n- 中文\n", "utf-16-le"),
        ("# Notes\n- 中文\n", "utf-16-be"),
    ],
)
def test_older_encodings_are_edited_in_their_own_encoding(text, codec):
    file = TextFile.decode(PATH, text.encode(codec))
    assert file.text == text
    assert file.encode(text + "- more\n") == (text + "- more\n").encode(codec)


@pytest.mark.parametrize(
    "raw",
    [
        "提交信息用中文，回答要简短".encode() + b"\xff",
        codecs.BOM_UTF8 + b"\xff",
        b"\x89PNG\0\1\xfe",
    ],
)
def test_an_unclear_encoding_is_read_but_never_written(raw):
    with pytest.raises(SoulError, match="not UTF-8"):
        TextFile.decode(PATH, raw).encode("new")


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(SoulError, match="GBK, which has no '😀'"):
        TextFile.decode(PATH, "中文约定\n".encode("gbk")).encode("中文约定😀\n")


@pytest.mark.parametrize("text", ["# Notes\n- a\0 bc\n", "# Notes\n\0- one\n- two\n- 3\n\0\0\0"])
def test_a_stray_nul_does_not_make_a_file_utf16(text):
    assert TextFile.decode(PATH, text.encode()).text == text
