"""An agent: its facts, and the parts that work with it."""

from collections.abc import Callable

from msgspec import Struct

from soul.model.agents.instructions import Instructions
from soul.model.agents.logs.loaded import LoadRecord
from soul.model.agents.logs.reader import LogReader
from soul.model.agents.spec import AgentSpec
from soul.model.agents.wiring.base import HookNeeds, Wiring
from soul.model.storage.storage import Storage


class Agent(Struct, frozen=True):
    spec: AgentSpec
    logs: LogReader
    instructions: type[Instructions]  # which files it loads into a session by itself
    wiring: type[Wiring]  # what connecting puts into its settings
    load_record: LoadRecord | None = None  # where its log says which files a session loaded

    def wiring_in(self, storage: Storage, needs: Callable[[], HookNeeds] = HookNeeds) -> Wiring:
        return self.wiring(self.instructions(self.spec, storage), needs)
