"""Characters that a model reads and a person cannot see."""

import re
import unicodedata
from collections.abc import Callable, Iterator

INVISIBLE_RUN = (
    "[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
JOINERS = "\u200c\u200d"
DIRECTION_MARKS = "\u061c\u200e\u200f"
EMOJI_STYLE = "\ufe0f"
BLACK_FLAG = "\U0001f3f4"
# England, Scotland and Wales are the only flags spelt in tag characters.
FLAG_TAGS = [
    "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{region}\x7f")
    for region in ("eng", "sct", "wls")
]
# Thai, Lao, Myanmar and Khmer mark the ends of words with a zero-width space.
UNSPACED_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
JOINING_SCRIPT = "[\u0600-\u0dff\u1800-\u18af\ufb50-\ufdff\ufe70-\ufefc]"
NEARBY = 40


def find_hidden(text: str) -> Iterator[tuple[int, int]]:
    """Each run of invisible or direction-changing characters that its neighbours do not explain."""
    is_plain = text.isascii() and text.replace("\n", "").isprintable()
    for run in () if is_plain else re.finditer(INVISIBLE_RUN, text):
        if not _is_ordinary(text, *run.span()):
            yield run.span()


def reveal_hidden(text: str) -> str:
    return _replaced(text, lambda character: f"⟨U+{ord(character):04X}⟩")


def remove_hidden(text: str) -> str:
    return _replaced(text, lambda _: "")


def _replaced(text: str, replace: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end in find_hidden(text):
        pieces += [text[position:start], *map(replace, text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def _is_ordinary(text: str, start: int, end: int) -> bool:
    run, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if run in ("\u200d", EMOJI_STYLE + "\u200d") and _is_emoji(before) and _is_emoji(after):
        return True
    if len(run) > 1:
        # Copying an emoji often doubles its selector.
        is_doubled = run == EMOJI_STYLE * 2 and _is_emoji(before)
        return is_doubled or (before == BLACK_FLAG and run in FLAG_TAGS)
    if "\ufe00" <= run <= "\ufe0f" or "\U000e0100" <= run <= "\U000e01ef":  # picks a glyph
        return not before.isascii() or (before.strip() != "" and before in "0123456789#*")
    if run in JOINERS:
        return re.match(JOINING_SCRIPT, before) is not None
    if run in DIRECTION_MARKS:
        nearby = text[max(0, start - NEARBY) : end + NEARBY].replace(run, "")
        return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in nearby)
    return run == "\u200b" and re.match(UNSPACED_SCRIPT, before) is not None


def _is_emoji(character: str) -> bool:
    return "\u2190" <= character <= "\u2bff" or "\U0001f000" <= character <= "\U0001faff"
