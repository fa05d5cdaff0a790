"""The sentences that a person wrote, and how each stands to its neighbours."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from soul.model.base.fences import find_fence
from soul.model.base.words import lazy

# Nobody types more; people write before and after what they paste.
READ_AT_EACH_END = 10_000
WRAP_WIDTHS = range(56, 125)
NARROWEST_UNSPACED_WRAP = 28

BULLET = lazy(r"(?:[-*+•]\s+|\d{1,2}(?:[.)]\s+|[.)、）](?=\D))|・)(?:\[[ x]]\s)?")
HEADING = lazy(r"#{1,6}\s+")

_GAP = lazy(r"\n\n\n+")
_ONE_COMMAND = lazy(r"([:：])\s{1,4}```\w{0,12}\r?\n([^`\r\n]{1,80})\r?\n```")
_OPENING_TAG = lazy(r"<([a-zA-Z][\w-]{0,40})(?: [^<>]{0,200})?>$")
_CLOSING_TAG = lazy(r"</([\w-]{1,41})>")
_PASTED_START = lazy(
    r"""[>$|⎿⏺●│✓✗❯{}<]|//|/\*|\+\+\+|@@|\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d:\d\d|\d+:\d+\s|\d+\s*[|│→]
    |\[(?i:info|warn|warning|error|debug)]|(?:INFO|WARN|WARNING|ERROR|DEBUG|FAIL|FAILED|E)\b[ :]
    |(?:warning|error|fatal|hint|help|Warning|Error|[\w.]{1,60}(?:Error|Exception|Warning))[:\[]
    |at\ \S+\ \(|File\ "|Traceback|npm\ (?:ERR|WARN|warn|error)|\S{1,200}[:(]\d+[:,]\d*
    |(?:def|function|fn|func)\ \w+\(|(?:const|let|var)\ \w+\ ?[=:]|"[^"]{1,60}":
    |[\w.\[\]-]{1,60}\ ?[+:]?=\ ?\S|[a-z][\w-]{0,40}:\ ["']?(?:always|never)["']?,?$""",
    re.VERBOSE,
)
_INDENTED_PROSE = lazy(r"(?:[-*•]|\d{1,2}[.)])\s|[A-Z]\w*(?:,? [\w'’]+){5}")
_PASTED_END = ("{", "}", ");", "),", "];", "/>", "*/", "=>")
_UNFINISHED = lazy(
    r"""(?:[,，、]|\b(?:an?|the|to|of|and|or|but|with|from|into|than|unless|until|when|if|because
    |my|your|our|always|never|must|should|use))$""",
    re.VERBOSE,
)
_FINISHED = tuple(".!?:;。！？：；")
_FRESH_START = lazy(
    r"""(?:[A-Z][a-z'’]*|always|never|don['’]?t|do\ not|please|pls|also|btw|remember|from\ now
    |i|im|we|use|make|add|fix|keep|stop|can\ you|why|ok|thanks)\b""",
    re.VERBOSE,
)
LONGEST_SENTENCE = 600

_SENTENCE_END = lazy(
    r"""[`.!?。！？](?:(?<=`)[^`]{1,200}`  # inline code ends nothing
    |((?<=[.!?])["”')*]{0,3}\s+|(?<=[。！？])[。！？]*[”」）]?|(?<=!)(?=[^\x00-\x7f])))""",
    re.VERBOSE,
)
_ABBREVIATIONS = ("e.g", "i.e", " etc", " vs", " eg", " ie", " incl", " approx")
_QUOTED = lazy(r""""[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|'(?<!\w')[^']{8,400}'(?!\w)""")
_AFTERTHOUGHT = lazy(
    r"""(?:[,;，；]\ ?|\ -\ |\ (?=and\ |but\ ))(?:(?:and|but|so)\ )?
    (?=(?:from\ now\ on|going\ forward|in\ (?:the\ )?future|next\ time|remember|keep\ in\ mind)
        [,:]?\ \w+(?:\ \w|\W*$)
    |(?:also|please|btw),?\ (?:always|never|remember)\b
    |(?:另外|还有)?[请請]?(?:以[后後]|今[后後]|下次|[这這][个個点點][要你]*(?=[记記]住)|[记記]住|使?用中文回(?=.))..?)""",
    re.VERBOSE,
)
# These two are tried in lower case.
_LEANING_START = lazy(
    r"""(?:(?:so|and|but|please|just|you|we|must|should),?\ ){0,3}
        (?:always|never|don['’]?t|do\ not|remember\ to|from\ now\ on,?|next\ time,?)(?:\ ever)?
        \ (?:\w+\ (?:it|them|there)|do\ that)\b
    |(?:it|they|that)\ (?:must|should)\ (?:always|never|not)\b
    |(?:otherwise|unless|except|if\ (?:so|not)|the\ latter)\b
    |[请請要]?(?:改用|而是|否[则則]|除非|不然|代わりに)|[^它这這そ]{0,8}+(?:它|[这這][样樣种種]|それ[をは])""",
    re.VERBOSE,
)
_LEANING_WORDS = lazy(
    r"instead\b(?! of)|th(?:is|at|e same) (?:approach|way|pattern|style|format|structure)\b(?!:)"
)


def typed_paragraphs(prompt: str) -> Iterator[list[str]]:
    """The lines that a person wrote, without the code and logs pasted among them, and unwrapped."""
    if "```" in prompt:
        prompt = _ONE_COMMAND.sub(r"\1 `\2`", prompt)
    typed = _GAP.sub("\n\n", "\n".join(_typed_lines(prompt)))
    if len(typed) > 2 * READ_AT_EACH_END:
        typed = f"{typed[:READ_AT_EACH_END]}\n\n{typed[-READ_AT_EACH_END:]}"
    for paragraph in filter(None, map(str.strip, typed.split("\n\n"))):
        lines = paragraph.split("\n")
        yield _unwrapped(lines) if len(lines) > 1 else lines


def _typed_lines(prompt: str) -> Iterator[str]:
    """Yield the prompt's lines, with the pasted ones left blank."""
    closer, pasted = "", False
    closed_tags = set(_CLOSING_TAG.findall(prompt))
    for raw in prompt.splitlines():
        line = raw.strip()
        if closer:
            closer, line = "" if closer in line else closer, ""
        elif fence := find_fence(line):
            code, closed, rest = fence.after.partition(fence.marks)
            closer = "" if closed else fence.marks
            line = fence.before + (f"`{code}`{rest}" if closed and fence.before else rest)
        elif (tag := _OPENING_TAG.match(line)) and tag[1] in closed_tags:
            closer, line = f"</{tag[1]}>", ""
        elif pasted := _looks_pasted(raw, line) or (pasted and raw.startswith("  ")):
            line = ""
        yield line.strip()


def _looks_pasted(raw: str, line: str) -> bool:
    if raw.startswith(("    ", "\t")) and not _INDENTED_PROSE.match(line):
        return True
    return line.endswith(_PASTED_END) or line.count("\t") > 1 or bool(_PASTED_START.match(line))


def _unwrapped(lines: list[str]) -> list[str]:
    widths = sorted(map(len, lines))[-2:]
    joined = [lines[0]]
    for line, following in pairwise(lines):
        if _runs_on(line, following, widths):
            joined[-1] += f" {following}" if (line[-1] + following[0]).isascii() else following
        else:
            joined.append(following)
    return joined


def _runs_on(line: str, following: str, widths: list[int]) -> bool:
    """Whether the break between them is a wrap. `widths` are the paragraph's two greatest."""
    if line.endswith(_FINISHED) or BULLET.match(following) or "#" in (line[0], following[0]):
        return False
    if len(line) < WRAP_WIDTHS.stop and _UNFINISHED.search(line[-10:]):
        return line[-1] != "," or not following[0].isupper()
    if not line[-1].isascii():
        return NARROWEST_UNSPACED_WRAP <= len(line) == widths[0] == widths[1]
    is_full = len(line) + len(following.split()[0]) >= widths[1] - 2
    return is_full and widths[1] in WRAP_WIDTHS and not _FRESH_START.match(following)


class Sentence(NamedTuple):
    text: str
    paragraph: int = 0
    line: int = 0
    """Counted within its paragraph."""
    listed: bool = False
    """Whether its line is an item of a list."""


@lru_cache(maxsize=1)  # a prompt is searched for rules, and then for remarks
def typed_sentences(prompt: str) -> tuple[Sentence, ...]:
    return tuple(_sentences(prompt))


def _sentences(prompt: str) -> Iterator[Sentence]:
    for paragraph, lines in enumerate(typed_paragraphs(prompt)):
        for number, line in enumerate(lines):
            bullet = BULLET.match(line)
            marker = bullet or HEADING.match(line)
            for text in _split(line[marker.end() :] if marker else line):
                if whole := text if len(text) <= LONGEST_SENTENCE else _whole_ending(text):
                    yield Sentence(whole, paragraph, number, bullet is not None)


def leans_on(sentence: Sentence, before: Sentence) -> bool:
    """Whether it makes no sense without the sentence before: "Open a PR instead."."""
    text = sentence.text.lower()
    return (
        bool(_LEANING_START.match(text) or _LEANING_WORDS.search(text))
        and sentence.paragraph == before.paragraph
        and (sentence.line == before.line or not (sentence.listed or before.listed))
        and not before.text.endswith((":", "："))
        and len(before.text) + len(text) < LONGEST_SENTENCE / 2
    )


def without_quotations(sentence: str) -> str:
    """The sentence with a placeholder for the words that it only cites."""
    return _QUOTED.sub(" § ", sentence)


def quotations(sentence: str) -> list[str]:
    return [quoted[1:-1] for quoted in _QUOTED.findall(sentence) if quoted[1:-1].strip()]


def afterthought(sentence: str) -> tuple[str, str] | None:
    """Splits "fix it, and from now on ..." into the task and what was tacked on to it."""
    joint = _AFTERTHOUGHT.search(sentence)
    return (sentence[: joint.start()], sentence[joint.end() :]) if joint else None


def _whole_ending(overlong: str) -> str:
    # A piece of a sentence is no rule, unless it was tacked on as one.
    parts = afterthought(overlong[-LONGEST_SENTENCE:])
    return parts[1] if parts else ""


def _split(line: str) -> Iterator[str]:
    start = 0
    quoted = False
    seen = 0
    for end in _SENTENCE_END.finditer(line):
        if end[1] is None or line.endswith(_ABBREVIATIONS, start, end.start()):
            continue
        stretch, seen = line[seen : end.end()], end.end()
        quoted ^= (stretch.count('"') + stretch.count("“") + stretch.count("”")) % 2 == 1
        if not quoted or seen - start > LONGEST_SENTENCE:
            yield line[start:seen].strip()
            start, quoted = seen, False
    if rest := line[start:].strip():
        yield rest
