"""A quick look for any word that could begin a rule. Most prompts stop here."""

import re
from functools import cache

from soul.model.base.words import any_of
from soul.model.rules.detection.skeleton import fold, phrases

# Each is some word classes, and some phrases besides.
_CUES = (
    """ALWAYS NEVER OFTEN HENCE FUTURE LATER EACH USUALLY ANYMORE REMEMBER NOTE
    MEMO PREFER LANGUAGE CONSENT TOLD DONT STOP SHOULDNT REFUSAL REQUEST
    UNIFORMLY""",
    """we use, we are using, we follow, we only, i hate, when you, only use,
    rule, rules, convention, conventions, policy, my style, right way, correct way,
    规则, 规范, 规定, 原则,
    约定, 都要, 都用, 都必须, 都放, 我们用, 我们使用, ルール""",
)
# These are everywhere, so they count only beside a word of the trade.
_WEAK_CUES = (
    "MYSELF HERE AFTERWARDS ALL LIKE NORM",
    """use, should, must, need to, have to, needs a, concise,
    has to, make sure, ensure, our, we keep, we put,
    we run, we write, we name, we deploy, i like, fan of, my machine, im on,
    i am on, im using, if you, before you, go in, goes in, live in, belong,
    belongs, 用, 必须, 不能, 我的系统, 我的电脑, 我们""",
)
_TRADE = ("CRAFT STRUCTURE TOOL", "")

# Bytes are translated several times faster than text.
_PLAIN = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


def may_hold_a_rule(text: str) -> bool:
    unspaced = "" if text.isascii() else fold(text)
    plain = _plain(unspaced or text)
    words = plain.split()
    cues, weak_cues, trade = _searches()
    return cues.finds(plain, words, unspaced) or (
        weak_cues.finds(plain, words, unspaced) and trade.finds(plain, words, unspaced)
    )


def _plain(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_PLAIN, b"'")


class _Search:
    """Finds any of many phrases, by way of each one's longest word."""

    def __init__(self, classes: str, more: str) -> None:
        wanted = [*phrases(*classes.split()), *filter(None, map(str.strip, more.split(",")))]
        self._by_word: dict[bytes, list[bytes]] = {}
        for phrase in map(_plain, filter(str.isascii, wanted)):
            self._by_word.setdefault(max(phrase.split(), key=len), []).append(phrase)
        self._words = frozenset(self._by_word)
        self._unspaced = re.compile(any_of(phrase for phrase in wanted if not phrase.isascii()))

    def finds(self, plain: bytes, words: list[bytes], unspaced: str) -> bool:
        for word in self._words.intersection(words):
            for phrase in self._by_word[word]:
                if phrase == word or plain.find(phrase) >= 0:  # `in` is slow on bytes
                    return True
        return bool(unspaced and self._unspaced.search(unspaced))


@cache
def _searches() -> tuple[_Search, _Search, _Search]:
    classes, more = _CUES
    refusals = ", ".join(f"no {thing}" for thing in phrases("CRAFT") if thing.isascii())
    return _Search(classes, f"{more}, {refusals}"), _Search(*_WEAK_CUES), _Search(*_TRADE)
