"""Lines that several projects have, in any wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from soul.model.base.hidden_text import remove_hidden
from soul.model.base.messages import SoulError
from soul.model.base.paths import is_folder
from soul.model.base.secrets import find_secrets
from soul.model.inbox.saved import SavedMemory
from soul.model.memory.markdown.carrying import stands_alone
from soul.model.memory.markdown.outline import Outline
from soul.model.memory.service import Memory
from soul.model.rules.likeness.compare import Gist, same_rule

MOST_SHARED = 30
MOST_COMPARED = 12  # for each look-up term, the latest
LONGEST_PARAGRAPH = 120
# What a generator says about the file itself, an entry in a listing, an image, or a ticked box.
BOILERPLATE = re.compile(
    r"(this|the) (file|document)\b|(本|此|该)文[件档]|この(ファイル|文書)|(see|read) \W*\w+\.md\b"
    r"|(\*\*)?`[^`]+`(\*\*)? *([-–—:：#]|$)|\[?!\[|\[[ x]\] |<|\|",
    re.IGNORECASE,
)


class SharedLine(Struct, frozen=True):
    text: str
    projects: tuple[Path, ...]


class SharedLines:
    """Takes projects in one at a time. A line is compared with a few others at most."""

    def __init__(self, memory: Memory, saved: SavedMemory) -> None:
        self._memory = memory
        self._saved = saved
        # A rule is known by the first of its wordings that was met.
        self._rules_in: dict[Path, list[str]] = {}
        self._rule_of: dict[str, str] = {}
        self._gists: dict[str, Gist] = {}
        self._by_term: dict[str, list[str]] = defaultdict(list)

    def take(self, root: Path) -> None:
        """In place of what that project had before."""
        lines: list[str] = []
        for place in self._memory.destinations_in(root) if is_folder(root) else ():
            with suppress(SoulError):  # the project's report counts it
                lines += _rule_lines(self._memory.read(self._memory.file_of(place)))
        self._rules_in[root] = list(dict.fromkeys(map(self._rule, lines)))

    def among(self, roots: Iterable[Path]) -> list[SharedLine]:
        """Those of the most projects first, without what About You or Rules says already."""
        holders: dict[str, list[Path]] = defaultdict(list)
        for root in roots:
            for rule in self._rules_in.get(root, ()):
                holders[rule].append(root)
        personal = self._saved.personal()
        shared = (
            SharedLine(rule, tuple(projects))
            for rule, projects in sorted(holders.items(), key=lambda pair: -len(pair[1]))
            if len(projects) > 1
            and not any(file.index.saying(self._gists[rule]) for file in personal)
            and not find_secrets(rule)
        )
        return list(islice(shared, MOST_SHARED))

    def _rule(self, line: str) -> str:
        if line not in self._rule_of:
            gist = Gist.of(line)
            terms = (gist.key, *gist.lookup_terms)
            near = (rule for term in terms for rule in self._by_term[term][-MOST_COMPARED:])
            self._rule_of[line] = next((r for r in near if same_rule(self._gists[r], gist)), line)
            if self._rule_of[line] == line:
                self._gists[line] = gist
                for term in terms:
                    self._by_term[term].append(line)
        return self._rule_of[line]


def _rule_lines(text: str) -> Iterator[str]:
    """A nested item is left out, as it may mean something else without its parent."""
    outline = Outline(text)
    short = [block for block in outline.paragraphs if len(block.text) <= LONGEST_PARAGRAPH]
    for block in outline.items + short:
        if not block.depth and stands_alone(block.text) and not BOILERPLATE.match(block.text):
            yield remove_hidden(block.text)
