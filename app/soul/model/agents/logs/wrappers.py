"""Take generated blocks out of a message that also holds typed text."""

import re

_WHOLE_BLOCK = re.compile(r"<([a-z]+(?:[_-][a-z]+)+)[ >]")


class Blocks:
    """Finds `<tag>...</tag>` for some tags, in time linear in the text."""

    def __init__(self, *tags: str) -> None:
        self._opening = re.compile(f"<({'|'.join(tags)})(?: [^<>\n]{{0,500}})?>")

    def remove(self, text: str) -> str:
        """An unclosed tag is a cut block at the start of a message, and a mention elsewhere."""
        kept, position, unclosed = [], 0, set()
        for opening in self._opening.finditer(text) if "<" in text else ():
            if opening.start() < position or opening[1] in unclosed:
                continue
            closing = f"</{opening[1]}>"
            end = text.find(closing, opening.end())
            if end >= 0:
                kept.append(text[position : opening.start()])
                position = end + len(closing)
            elif text[: opening.start()].strip():
                unclosed.add(opening[1])
            else:
                return ""
        return "".join([*kept, text[position:]]).strip()


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def is_one_block(text: str) -> bool:
    """Whether the text is a single `<some_tag>` block, as every new kind of injection has been."""
    opening = _WHOLE_BLOCK.match(text)
    return opening is not None and text.endswith(f"</{opening[1]}>")
