"""Which letters search takes for the same, and the scripts that have no spaces between words."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache, cached_property
from itertools import accumulate

from soul.model.base.words import lazy

# Chinese, Japanese and Korean, where each character counts as a word.
UNSPACED = "\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
# Thai, Lao, Tibetan, Myanmar, Khmer and the Tai scripts, where a letter with its marks does.
CLUSTERED = "\u0e00-\u109f\u1780-\u17ff\u1950-\u19ff\u1a20-\u1aaf\ua9e0-\ua9ff\uaa60-\uaadf"
# Latin, Greek, Cyrillic, Hebrew and Arabic, whose marks people leave out, and full-width forms.
_FOLDABLE = lazy(
    "[\u00c0-\u052f\u0591-\u06ff\u1e00-\u1fff\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]"
)
_CLUSTER = lazy(r"\w\W*")
_LETTERS_OF_THEIR_OWN = "йЙїЇўЎ"  # which have a key
_TYPED_AS = {"æ": "ae", "œ": "oe", "ß": "ss", "þ": "th", "ð": "d", "ı": "i", "ς": "σ", "ـ": ""}


def folded(text: str) -> str:
    """Write text as it would be typed without its marks: ё as е, đ as d, ß as ss."""
    return text if text.isascii() else _FOLDABLE.sub(lambda found: _fold(found[0]), text)


def is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def clusters_in(run: str) -> list[str]:
    """The letters of a run in a `CLUSTERED` script, each with its vowel and tone marks."""
    return [one[0] + "".join(filter(is_mark, one[1:])) for one in _CLUSTER.findall(run)]


@cache
def clustered_marks() -> str:
    characters = re.findall(f"[{CLUSTERED}]", "".join(map(chr, range(ord(CLUSTERED[-1]) + 1))))
    return "".join(filter(is_mark, characters))


class Folded:
    """A folded text that can tell where its parts stood in the original."""

    def __init__(self, original: str) -> None:
        self._original = original
        self.text = folded(original)

    def span_of(self, found: re.Match[str]) -> tuple[int, int]:
        """Find a match in the original, with the marks that its last letter lost."""
        if self.text == self._original:
            return found.span()
        last = bisect_right(self._ends, found.end() - 1)
        return bisect_right(self._ends, found.start()), bisect_right(self._ends, self._ends[last])

    @cached_property
    def _ends(self) -> list[int]:
        return [*accumulate(len(folded(character)) for character in self._original)]


@cache
def _fold(letter: str) -> str:
    if letter in _LETTERS_OF_THEIR_OWN:
        return letter
    bare = "".join(part for part in unicodedata.normalize("NFKD", letter) if not is_mark(part))
    if len(bare) != 1:
        return bare
    # Unicode does not part a stroke or a hook from its letter, but names the letter.
    named = re.match(r"LATIN \w+ LETTER (\w) WITH", unicodedata.name(bare, ""))
    typed = named[1].lower() if named else _TYPED_AS.get(bare.lower(), bare)
    return typed.upper() if bare.isupper() else typed
