"""Joins two versions of a memory file when nothing says which lines were there first."""

import re

from soul.model.base.fences import closes_fence, opening_fence


def union(ours: str, theirs: str) -> str:
    """Two Markdown texts that have no known base. Each block stays under its own headings."""
    sections = _sections(ours)
    is_changed = False
    for path, blocks in _sections(theirs).items():
        present = {block.strip() for block in sections.get(path, ())}
        new = [block for block in blocks if block.strip() not in present]
        if new:
            is_changed = True
            order = list(sections)
            kin = [at for at, other in enumerate(order) if other[: len(path) - 1] == path[:-1]]
            if path not in sections:
                order.insert(kin[-1] + 1 if kin else len(order), path)
            sections = {key: sections.get(key, []) for key in order}
            sections[path] += new
    text = "".join(block for blocks in sections.values() for block in blocks)
    return text.lstrip("\n") if is_changed else ours


def _sections(text: str) -> dict[tuple[str, ...], list[str]]:
    """The blocks under each chain of headings: a line with what is indented under it, or a fence.

    A block starts with the blank lines before it.
    """
    sections: dict[tuple[str, ...], list[str]] = {(): []}
    path: tuple[str, ...] = ()
    fence, gap = "", ""
    for line in text.removesuffix("\n").split("\n"):
        blocks = sections[path]
        if fence or (blocks and line[:1].isspace() and line.strip()):
            blocks[-1] += f"{gap}{line}\n"
            fence = "" if fence and closes_fence(line, fence) else fence
        elif not line.strip():
            gap += f"{line}\n"
            continue
        elif heading := re.match(r"(#{1,6}) ", line):
            path = (*(h for h in path if h.index(" ") < len(heading[1])), line.rstrip())
            while path in sections:  # a heading that recurs
                path = (*path[:-1], f"{path[-1]} ")
            sections[path] = [f"{gap}{line}\n"]
        else:
            blocks.append(f"{gap}{line}\n")
            fence = opened.marks if (opened := opening_fence(line)) else ""
        gap = ""
    return sections
