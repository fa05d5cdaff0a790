"""An agent: its facts, and the parts that work with it."""

from msgspec import Struct

from soul.model.agents.hooks import Hooks
from soul.model.agents.instructions import Instructions
from soul.model.agents.logs.loaded import LoadRecord
from soul.model.agents.logs.reader import LogReader
from soul.model.agents.spec import AgentSpec
from soul.model.agents.wiring.base import Wiring
from soul.model.storage.service import Storage


class Agent(Struct, frozen=True):
    spec: AgentSpec
    logs: LogReader
    instructions: type[Instructions]  # which files it loads into a session by itself
    hooks: type[Hooks]  # its side of the hooks
    wiring: type[Wiring]  # what connecting puts into its settings
    load_record: LoadRecord | None = None  # where its log says which files a session loaded

    def wiring_in(self, storage: Storage) -> Wiring:
        return self.wiring(self.instructions(self.spec, storage))
