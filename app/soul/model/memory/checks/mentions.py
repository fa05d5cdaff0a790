"""Where a memory file names a path or a command as something that exists."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from soul.model.base.fences import opening_fence
from soul.model.base.words import lazy
from soul.model.memory.markdown.outline import Outline

LONGEST_LINE = 4000
MENTION = lazy(
    r"(?<!`)(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)"
    r"|\]\((?P<link>[^()\s]+)(?: \"[^\"]*\")?\)"
    r"|(?<!\S)@(?P<import>[\w~./-]+\.md)\b"
    r"|(?<![^\s(：，])(?P<prose>(?:[\w.-]+/)+[\w.-]+\.[a-z]{1,5})(?=[.,;:)]*(?:\s|$)|[。，])"
)
SHELLS = ("bash", "sh", "shell", "shell-session", "zsh", "console", "powershell")
ILLUSTRATION = lazy(
    r"\b(?:e\.g\b|examples?\b(?![/.]\w|/)|for instance|such as|like\b|samples?\b(?!/))"
    r"|例如|比如|示例|例[:：え]",
    re.IGNORECASE,
)
# Words that say that the thing may not be there: not yet, or not any more.
DOUBT = lazy(
    r"\b(?:if|unless|optional(?:ly)?|when present|no longer|any ?more|there is no|not exist|removed"
    r"|deleted|dropped|gone|retired|obsolete|abandoned|defunct|superseded|archived|renamed|moved"
    r"|replaced|former(?:ly)?|previously|used to|was once|deprecated|instead of|planned|will|todo"
    r"|(?:re-?create|re-?add|re-?introduce|resurrect|bring back|the old)|generate[ds]"
    r"|created|written|outputs?|(?:git-?)?ignored|untracked|branch(?:es)?)\b"
    r"|如果|可选|删除|删掉|移除|废弃|弃用|下线|不再|不存在|原来|曾经|旧的|生成|创建|新建|输出|分支"
    r"|場合|作成|削除|廃止|以前|出力",
    re.IGNORECASE,
)
# Any talk of a repository or machine other than this one, in which it may well exist.
ELSEWHERE = lazy(
    r"\b(?:upstream|sibling|(?<!this )(?:repo(?:s|sitory|sitories)?|checkouts?|codebases?)(?! root)"
    r"|(?:other|another|their|your|user's|target) (?:\S+ )?projects?"
    r"|on the (?:\w+ )?(?:server|host)|(?:github|gitlab)\.com)\b"
    r"|(?<![本该此个前])(?:仓库|代码库)|(?:另一个|其他|外部)(?:仓库|项目)|(?<!この)リポジトリ",
    re.IGNORECASE,
)
GONE = lazy(r"\b(?:removed|deleted|retired|obsolete|deprecated)\b|已删除|废弃|廃止", re.IGNORECASE)
ABOUT_THE_SAME = lazy(r"(?:It|Its|That|This|They|Those|Both)\b|[它该此这]|これ|それ")
CREATION = lazy(
    r"\b(?:(?:creat|writ|sav|generat|produc)(?:e|es|ing)\b[^,;]{0,40}"
    r"|(?:add|not|no|copy \S* ?to) (?:an? )?)\W*$",
    re.IGNORECASE,
)
SENTENCE_END = lazy(r"(?<!e\.g)(?<!i\.e)[.!?] |[。！？]")

Form = Literal["code", "link", "import", "prose", "shell"]
INLINE_FORMS: tuple[Form, ...] = ("code", "link", "import", "prose")


class Mention(NamedTuple):
    line: int  # from 0
    start: int
    text: str
    form: Form


def mentions(outline: Outline) -> Iterator[Mention]:
    fenced = {number for block in (outline.front_matter, *outline.code) for number in block}
    in_comment = False
    for number, line in enumerate(outline.lines):
        if in_comment or (number not in fenced and line.lstrip().startswith("<!--")):
            in_comment = "-->" not in line
        elif (
            number not in fenced
            and len(line) <= LONGEST_LINE
            and ("`" in line or "." in line or "](" in line)
        ):
            for found in MENTION.finditer(line):
                form = next(form for form in INLINE_FORMS if found[form])
                yield Mention(number, found.start(form), found[form], form)
    for block in outline.code:
        if (fence := opening_fence(outline.lines[block.start])) and fence.language in SHELLS:
            yield from _shell_lines(outline, block)


def is_asserted(outline: Outline, mention: Mention) -> bool:
    """False where the words around it make it an example, a plan, past or elsewhere."""
    introduction = _introduction(outline, mention.line)
    if (
        ILLUSTRATION.search(introduction)
        or ELSEWHERE.search(introduction)
        or GONE.search(introduction)
    ):
        return False
    if mention.form == "shell":
        return not ILLUSTRATION.search(outline.lines[mention.line].partition("#")[2])
    line = outline.lines[mention.line]
    above = outline.lines[mention.line - 1] if mention.line and not _opens_block(line) else ""
    before = SENTENCE_END.split(f"{above} {line[: mention.start]}")[-1]
    below = outline.lines[mention.line + 1 : mention.line + 2]
    rest = [
        line[mention.start + len(mention.text) :],
        *(text.strip() for text in below if not _opens_block(text)),
    ]
    after, *later = SENTENCE_END.split(" ".join(rest))
    after += f" {later[0]}" if later and ABOUT_THE_SAME.match(later[0]) else ""
    words = re.sub(r"`[^`]*`", "`_`", f"{before}{after}")
    if ELSEWHERE.search(words):
        return False
    return not (ILLUSTRATION.search(before) or CREATION.search(before) or DOUBT.search(words))


def _opens_block(line: str) -> bool:
    return re.match(r"\s*(?:[-*+|#]|\d+[.)] )", line) is not None


def _introduction(outline: Outline, number: int) -> str:
    """The heading above a line, and the last line since that ends with a colon."""
    heading = outline.heading_over(number)
    top = max(heading.lines.stop if heading else 0, number - 30)
    above = reversed(outline.lines[top:number])
    lead_in = next((line for line in above if line.rstrip("* ").endswith((":", "："))), "")
    return f"{heading.title if heading else ''} {lead_in}"


def _shell_lines(outline: Outline, block: range) -> Iterator[Mention]:
    for number in block[1:]:
        line = outline.lines[number]
        if re.search(r"\b(?:cd|pushd|git clone) |<<", line):
            return  # what follows runs somewhere else, or is no command
        if len(line) <= LONGEST_LINE:
            yield Mention(number, 0, line, "shell")
