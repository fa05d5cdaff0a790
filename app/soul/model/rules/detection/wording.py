"""Turns a typed sentence into a line fit for a memory file, by taking words away only."""

import re
from operator import itemgetter

from soul.model.base.secrets.evidence import MASK
from soul.model.base.words import lazy
from soul.model.rules.detection.reading import size_of

LONGEST_PLAIN = 120  # of a line, or of a message that is little more than one

_FILLER = r"""ok(?:ay)?|also|and|but|so|please|pls|plz|hey|btw|oh|well|actually|just|by\ the\ way
    |(?:no|nope|yes|yeah|again|great|good|thanks|important|note|rule|new\ rule|fyi|reminder)
        (?=\s*[,:!])"""
_ANNOUNCEMENT = r"""(?:from\ now\ on|going\ forward|moving\ forward|in\ (?:the\ )?future
    |for\ future\ reference|as\ a\ (?:general\ )?rule(?:\ of\ \w+)?)
    |(?:remember|keep\ in\ mind|bear\ in\ mind)(?:\ this(?=\s*:)|\ that|\ to)?
    |(?:(?:as|like)\ )?i(?:['’]ve|\ have)?(?:\ already|\ just)?\ (?:told\ you|said)(?:\ that|\ to)?
        (?=\W+(?:never|always|do\ not|don['’]?t)\b|(?<=to)\ )
    |(?:note\ that|don['’]?t\ forget\ (?:to|that)|i\ (?:want|need)\ you\ to|(?:can|could)\ you)
    |(?:add|put|save|store|write|note|update|edit|change|record|make\ a\ note)\ [^:,]{0,30}?
        (?:(?:claude|agents|gemini)\.md`?|memory|rules?|instructions)(?:\ file)?
        (?:\s*:|\ that|\ saying
        |\ so\ (?:that\ )?(?:it\ says|you\ know(?:\ to)?)(?:\ that)?|\ so\ that
        |\ to\ (?:say|state|mention|note|reflect|specify)(?:\ that|\ to)?
        |\ to(?=\ always|\ never))"""
_CJK_OPENING = r"""(?:另外|还有|還有|对了|好的|而且|但是|请你?|請你?|麻烦你?)
    |所以|并(?:且|(?=使?用))|(?:不[对對]|[错錯]了|違う|いや)(?=[，,、])
    |[^：:，。]{0,12}(?:(?:claude|agents|gemini)\.md|[记記](?:[忆憶]|下[来來])|[条條][规規][则則])
        [^：:，。]{0,6}(?=[：:])
    |(?:你要|一定要|给我)?(?:[记記]住|牢[记記]|切[记記])(?!\w{1,6}\W?$)(?:了|一下|这一?点)?
    |(?:注意|以[后後]|今[后後]は?|从现在(?:开始|起)|覚えて(?:おいて)?(?:ください)?)(?=[：:，,、])"""
_OPENING = lazy(
    rf"(?:(?:(?:{_FILLER}|{_ANNOUNCEMENT})(?![\w'’/-])|{_CJK_OPENING})[\s,:!.，：、！—–-]*(?<![.-]))+",
    re.IGNORECASE | re.VERBOSE,
)
_BOLD = lazy(r"(?<![\w/`*])\*\*(\w[^*]{0,200})\*\*")
_FILING = lazy(
    r"""(?:[,;]\ ?|\ -\ |\ (?=and\ ))(?:(?:and|so|please)\ )*(?:add|put|save|write|note|record)
        (?:\ (?:it|this|that))?(?:\ down)?\ (?:to|in|into)\ (?:your\ |the\ |my\ )?
        (?:memory|[@`]?(?:claude|agents|gemini)\.md`?)(?:\ (?:please|too|again))?
        (?:,.*|(?=[.!]?$))
    |[，,、][^，,、]{0,8}
        (?:[写寫记記加存].{0,3}(?:(?:claude|agents|gemini)\.md|[记記][忆憶])\ ?[里裡中]?
        |(?:claude|agents|gemini)\.md\ ?に(?:追記|記載|書い).{0,8}?)(?=[。！]?$)""",
    re.IGNORECASE | re.VERBOSE,
)
# In the first clause, nothing has been named yet that these could stand for.
_DANGLING = lazy(
    r"""[^,;:.，；：。、]*?(?:
    \b(?:in|into|under|like|use|do|follow)\ (?:this|that|these|those|there|here)
        (?:\ (?:one|way|folder|file|format))?\W*$
    |\b(?:it|them)\ (?:there|th(?:is|at)\ way)\W*$
    |[在到放用按照][这這那](?:[个個些]|[里裡边邊儿兒])(?:[里裡下上]面?|[来來]|就[行好]了?)?\W*$
    |[这這那][样樣么麼](?:做|[写寫]|[来來]|改|[处處]理)?了?\W*$
    |(?:ここ|そこ)に|[こそ]のように|[こそ]れを使)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOTHING = lazy(
    r"(?:\W|\b(?:tho|though|too|then|ok|okay|lol|pls|please|yeah|thanks|man|bro)\b|[了吧啊哦呀哈啦])*",
    re.IGNORECASE,
)
_REQUEST = lazy(r"(?:can|could) you ", re.IGNORECASE)
_LONGEST_CLOSING = 24
_CLOSING = lazy(
    r"[,，]?\s?(?:\b(?:please|pls|thanks|thank you|from now on|going forward)|, ok(?:ay)?|谢谢)"
    r"(?=[.!?。！]*$)",
    re.IGNORECASE,
)


def lacks_its_point(words: str) -> bool:
    """Whether a secret, a list that is not there, or a "this" stands for what it is about."""
    return words.endswith((":", "：")) or MASK in words or bool(_DANGLING.match(words))


def is_a_fragment(line: str) -> bool:
    return bool(_NOTHING.fullmatch(line))


def as_rule_line(sentence: str) -> str:
    line = whole = " ".join(_BOLD.sub(itemgetter(1), sentence).split())
    if opening := _OPENING.match(line):
        line = line[opening.end() :]
    if line.count('"') == 1:  # the other one is in another sentence
        line = line.strip('"')
    line = _FILING.sub("", line)
    if closing := _CLOSING.search(line, len(line) - _LONGEST_CLOSING):
        line = line[: closing.start()] + line[closing.end() :]
    line = line.rstrip(" ,，;；")
    if _REQUEST.match(whole):
        line = line.rstrip("?")
    if len(line.strip(".!?。！？")) < 2:
        return whole
    return line[0].upper() + line[1:] if line != whole and whole[0].isupper() else line


def can_stand(line: str) -> bool:
    """Whether typed words are short and whole enough to be saved as they are."""
    return size_of(line) <= LONGEST_PLAIN and not (is_a_fragment(line) or lacks_its_point(line))
