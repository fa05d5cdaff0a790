"""Predicts what arrives at each agent."""

from collections.abc import Callable, Mapping
from pathlib import Path

from soul.model.agents.registry import AGENT_IDS
from soul.model.agents.wiring.base import wiring_of
from soul.model.agents.wiring.hooks import hooks_of
from soul.model.agents.wiring.instructions import instructions_of
from soul.model.briefing.composer import Composer
from soul.model.briefing.cuts import brief_cut, cap_cuts, file_cuts, is_same_file
from soul.model.briefing.values import Cut
from soul.model.memory.service import Memory
from soul.model.storage.service import Storage


class Delivery:
    def __init__(
        self,
        storage: Storage,
        memory: Memory,
        new_composer: Callable[[Mapping[Path, str]], Composer],
    ) -> None:
        self._storage = storage
        self._memory = memory
        self._new_composer = new_composer

    def cut(self, file: Path, text: str) -> Cut | None:
        drafts, cuts = {file: text}, list[Cut | None]()
        is_about_you = is_same_file(file, self._memory.about_you_file)
        if is_about_you and self._storage.settings.get().brief:
            cuts.append(brief_cut(text))
        for agent in AGENT_IDS:
            wiring = wiring_of(agent, self._storage)
            if not wiring.program():
                continue
            hooks = hooks_of(agent, instructions_of(agent, self._storage, drafts))
            if not is_about_you and not is_same_file(file, self._memory.rules_file):
                cuts += file_cuts(hooks, file, file.parent)
            elif not wiring.block_files():
                cuts += cap_cuts(hooks, self._new_composer(drafts), file, text)
        return min(filter(None, cuts), key=lambda cut: cut.offset, default=None)
