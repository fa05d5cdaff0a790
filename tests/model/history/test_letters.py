"""Search finds words that are typed without their marks, and in scripts without spaces."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.history.search.lookup import TextLookup
from soul.model.history.search.query import Query
from soul.model.history.search.relevance import snippet_of, snippet_of_turn
from soul.model.memory.destinations import RULES
from tests.model.briefing.helpers import write
from tests.support.logs import ClaudeLog

THAI = "เราเลือกใช้ฐานข้อมูลใหม่เพราะเร็วกว่า"
FOUND = [
    ("Отчёт по заказам готов", "отчет", "Отчёт"),
    ("Отчет по заказам готов", "ОТЧЁТ", "Отчет"),
    ("Sửa đường dẫn tệp", "duong dan", "đường dẫn"),
    (
        unicodedata.normalize("NFD", "Sửa Địa chỉ"),
        "địa chi",
        unicodedata.normalize("NFD", "Địa chỉ"),
    ),
    ("Błąd w Łodzi", "lodzi", "Łodzi"),
    ("Ændr søgning nu", "sogning", "søgning"),
    ("Große Maße für die Straße hier", "strasse", "Straße"),
    ("Die Strasse hier", "Straße", "Strasse"),
    ("Große Maße für pnpm hier", "pnpm", "pnpm"),
    ("Yeni kayıt ekle", "kayit", "kayıt"),
    ("Η παραγγελία έφτασε", "παραγγελια", "παραγγελία"),
    ("هذا كِتَابٌ جديد", "كتاب", "كِتَابٌ"),
    ("ה שָׁלוֹם כאן", "שלום", "שָׁלוֹם"),
    (THAI, "ฐานข้อมูล", "ฐานข้อมูล"),
    (THAI, "ใช้", "ใช้"),
    (THAI, '"ข้อมูลใหม่"', "ข้อมูลใหม่"),
    (THAI, "ทำไมฐานข้อมูลใหม่", "ฐานข้อมูลใหม่"),
    ("ให้ใช้pnpmเสมอ", "pnpm", "pnpm"),
    ("ໃຊ້ຖານຂໍ້ມູນໃໝ່", "ຂໍ້ມູນ", "ຂໍ້ມູນ"),
    ("ប្រើមូលដ្ឋាន\u200bទិន្នន័យថ្មី", "មូលដ្ឋានទិន្នន័យ", "មូលដ្ឋាន\u200bទិន្នន័យ"),
    ("ဒေတာဘေ့စ်အသစ်ကိုသုံးပါ", "အသစ်", "အသစ်"),
]


@pytest.mark.parametrize(("text", "typed", "marked"), FOUND)
def test_it_is_found_and_marked_in_turns_and_lines(soul, home, project, text, typed, marked):
    ClaudeLog(home, project).turn(text).turn("Something else")
    write(soul.memory.file_of(RULES), f"- {text}\r\n- Something else\r\n")
    soul.upkeep.scan()
    found = soul.search.find(typed)
    ((line,), (hit,)) = found.lines, found.turns
    for snippet in (line.snippet, snippet_of_turn(hit.turn, found.query)):
        assert [snippet.text[start:end] for start, end in snippet.ranges] == [marked]


@pytest.mark.parametrize(("text", "typed"), [("ไม้สวย", "ไม่"), ("กินข้าว", "กัน"), ("мой дом", "мои")])
def test_a_mark_that_makes_another_word_counts(soul, text, typed):
    write(soul.memory.file_of(RULES), f"- {text}\n")
    assert soul.search.find(typed).lines == []


@pytest.mark.parametrize("lead", range(4))
def test_a_snippet_parts_no_letter_from_its_marks(lead):
    text = "ที่" * 40 + "ก" * lead + THAI + "ที่" * 90
    snippet = snippet_of([text], Query(["เลือก"], [TextLookup([text])]))
    assert (snippet.text[:4], snippet.text[-4:]) == ("…ที่", "ที่…")


@given(st.text('ßёđ\u0301ـ ัีก่ำ"ａ🙂ǆ+๏'), st.text('ßеd\u0301ـ ัีก่ำ"ａǆ+๏'))
def test_no_text_or_query_gives_a_range_outside_the_text(text, typed):
    for start, end in Query([typed], [TextLookup([text])]).ranges_in(text):
        assert 0 <= start < end <= len(text)
