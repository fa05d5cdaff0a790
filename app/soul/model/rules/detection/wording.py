"""Turns a typed sentence into a line fit for a memory file, by taking words away only."""

import re
from operator import itemgetter

_FILLER = r"""ok(?:ay)?|also|and|but|so|please|pls|plz|hey|btw|oh|well|actually|just|by\ the\ way
    |(?:no|nope|yes|yeah|again|great|good|thanks|important|note|rule|new\ rule|fyi|reminder)
        (?=\s*[,:!])"""
_ANNOUNCEMENT = r"""(?:from\ now\ on|going\ forward|moving\ forward|in\ (?:the\ )?future
    |for\ future\ reference|as\ a\ (?:general\ )?rule(?:\ of\ \w+)?)
    |(?:remember|keep\ in\ mind|bear\ in\ mind)(?:\ this(?=\s*:)|\ that|\ to)?
    |(?:note\ that|don['’]?t\ forget\ (?:to|that)|i\ (?:want|need)\ you\ to|(?:can|could)\ you)
    |(?:add|put|save|write|note|update|record)\ [^:,]{0,30}?
        (?:(?:claude|agents|gemini)\.md`?|memory|rules?)(?:\ file)?
        (?:\s*:|\ that|\ to\ say(?:\ that)?|\ saying|\ so\ that(?:\ you\ know\ (?:to|that))?)"""
_CJK_OPENING = r"""(?:另外|还有|還有|对了|好的|而且|但是|请你?|請你?|麻烦你?)
    |[^：:，。]{0,12}(?:(?:claude|agents|gemini)\.md|[记記](?:[忆憶]|下[来來])|[条條][规規][则則])
        [^：:，。]{0,6}(?=[：:])
    |(?:你要|一定要|给我)?(?:[记記]住|牢[记記]|切[记記])(?!\w{1,6}\W?$)(?:了|一下|这一?点)?
    |(?:注意|以[后後]|今[后後]は?|从现在(?:开始|起)|覚えて(?:おいて)?(?:ください)?)(?=[：:，,、])"""
_OPENING = re.compile(
    rf"(?:(?:(?:{_FILLER}|{_ANNOUNCEMENT})(?![\w'’/-])|{_CJK_OPENING})[\s,:!.，：、！—–-]*(?<![.-]))+",
    re.IGNORECASE | re.VERBOSE,
)
_BOLD = re.compile(r"(?<![\w/`*])\*\*(\w[^*]{0,200})\*\*")
_REQUEST = re.compile(r"(?:can|could) you ", re.IGNORECASE)
_LONGEST_CLOSING = 24
_CLOSING = re.compile(
    r"[,，]?\s?(?:\b(?:please|pls|thanks|thank you|from now on|going forward)|, ok(?:ay)?|谢谢)"
    r"(?=[.!?。！]*$)",
    re.IGNORECASE,
)


def as_rule_line(sentence: str) -> str:
    line = whole = " ".join(_BOLD.sub(itemgetter(1), sentence).split())
    if opening := _OPENING.match(line):
        line = line[opening.end() :]
    if closing := _CLOSING.search(line, len(line) - _LONGEST_CLOSING):
        line = line[: closing.start()] + line[closing.end() :]
    line = line.rstrip(" ,，;；")
    if _REQUEST.match(whole):
        line = line.rstrip("?")
    if len(line.strip(".!?。！？")) < 2:
        return whole
    return line[0].upper() + line[1:] if line != whole and whole[0].isupper() else line
