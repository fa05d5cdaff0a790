"""The sentences that a person wrote, without the code, logs and quotations pasted among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_SENTENCE = 600
# Nobody types more; people write before and after what they paste.
READ_AT_EACH_END = 10_000

_FENCE = re.compile(r"```+|~~~+")
_OPENING_TAG = re.compile(r"<([a-zA-Z][\w-]{0,40})(?: [^<>]{0,200})?>$")
_CLOSING_TAG = re.compile(r"</([\w-]{1,41})>")
_BULLET = re.compile(r"(?:[-*+•]\s+|\d{1,2}(?:[.)]\s+|[.)、）](?=\D))|#{1,6}\s+)(?:\[[ x]]\s)?")
_PASTED_START = re.compile(
    r"""[>$|⎿⏺●│✓✗❯{}<]|//|/\*|\+\+\+|@@|\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d:\d\d|\d+:\d+\s|\d+\s*[|│→]
    |\[(?i:info|warn|warning|error|debug)]|(?:INFO|WARN|WARNING|ERROR|DEBUG|FAIL|FAILED|E)\b[ :]
    |(?:warning|error|fatal|hint|help|Warning|Error|[\w.]{1,60}(?:Error|Exception|Warning))[:\[]
    |at\ \S+\ \(|File\ "|Traceback|npm\ (?:ERR|WARN|warn|error)|\S{1,200}[:(]\d+[:,]\d*
    |(?:def|function|fn|func)\ \w+\(|(?:const|let|var)\ \w+\ ?[=:]|"[^"]{1,60}":
    |[\w.\[\]-]{1,60}\ ?[+:]?=\ ?\S|[a-z][\w-]{0,40}:\ ["']?(?:always|never)["']?,?$""",
    re.VERBOSE,
)
_INDENTED_PROSE = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s|[A-Z]\w*(?:,? [\w'’]+){5}")
_PASTED_END = ("{", "}", ");", "),", "];", "/>", "*/", "=>")
_SENTENCE_END = re.compile(
    r"""[`.!?。！？](?:(?<=`)[^`]{1,200}`  # inline code ends nothing
    |((?<=[.!?])["”')*]{0,3}\s+|(?<=[。！？])[。！？]*[”」）]?|(?<=!)(?=[^\x00-\x7f])))""",
    re.VERBOSE,
)
_ABBREVIATIONS = ("e.g", "i.e", " etc", " vs", " eg", " ie", " incl", " approx")
_QUOTED = re.compile(
    r""""[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|'(?<!\w')[^']{8,400}'(?!\w)"""
)


_AFTERTHOUGHT = re.compile(
    r"""(?:[,;，；]\ ?|\ -\ |\ (?=and\ |but\ ))(?:(?:and|but|so)\ )?
    (?=(?:from\ now\ on|going\ forward|in\ (?:the\ )?future|next\ time|remember|keep\ in\ mind)
        [,:]?\ \w+\ \w
    |(?:also|please|btw),?\ (?:always|never|remember)\b
    |(?:另外|还有)?[请請]?(?:以[后後]|今[后後]|[记記]住|使?用中文回(?=.))..?)""",
    re.VERBOSE,
)


class Sentence(NamedTuple):
    text: str
    listed: bool
    """Whether its line is an item of a list."""


def typed_sentences(prompt: str) -> Iterator[Sentence]:
    typed = "\n".join(_typed_lines(prompt))
    if len(typed) > 2 * READ_AT_EACH_END:
        typed = f"{typed[:READ_AT_EACH_END]}\n{typed[-READ_AT_EACH_END:]}"
    for line in typed.split("\n"):
        bullet = _BULLET.match(line)
        for text in _split(line[bullet.end() :] if bullet else line):
            for start in range(0, len(text), LONGEST_SENTENCE):
                yield Sentence(text[start : start + LONGEST_SENTENCE], bullet is not None)


def without_quotations(sentence: str) -> str:
    """The sentence with a placeholder for the words that it only cites."""
    return _QUOTED.sub(" § ", sentence)


def quotations(sentence: str) -> list[str]:
    return [quoted[1:-1] for quoted in _QUOTED.findall(sentence) if quoted[1:-1].strip()]


def afterthought(sentence: str) -> tuple[str, str] | None:
    """Splits "fix it, and from now on ..." into the task and what was tacked on to it."""
    joint = _AFTERTHOUGHT.search(sentence)
    return (sentence[: joint.start()], sentence[joint.end() :]) if joint else None


def _typed_lines(prompt: str) -> Iterator[str]:
    closer = ""
    closed_tags = set(_CLOSING_TAG.findall(prompt))
    for raw in prompt.splitlines():
        line = raw.strip()
        if closer:
            closer = "" if closer in line else closer
        elif fence := _FENCE.search(line):
            before, after = line[: fence.start()], line[fence.end() :]
            _, closed, rest = after.partition(fence[0])
            closer = "" if closed else fence[0]
            yield before + (
                f"`{after[: -len(rest + closed)]}`{rest}" if closed and before else rest
            )
        elif (tag := _OPENING_TAG.match(line)) and tag[1] in closed_tags:
            closer = f"</{tag[1]}>"
        elif line and not _looks_pasted(raw, line):
            yield line


def _looks_pasted(raw: str, line: str) -> bool:
    if raw.startswith(("    ", "\t")) and not _INDENTED_PROSE.match(line):
        return True
    return line.endswith(_PASTED_END) or line.count("\t") > 1 or bool(_PASTED_START.match(line))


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
