"""An agent's request to reach more than it may. Only the person can grant it."""

import json

from msgspec.structs import replace

from soul.model.base.records import Record, from_json, to_json
from soul.model.projects.project import Project, Reference


class AccessRequest(Record, frozen=True):
    add: tuple[Reference, ...] = ()
    sandbox_off: bool = False

    @classmethod
    def parse(cls, detail: str) -> "AccessRequest":
        return from_json(cls, json.loads(detail))

    @property
    def detail(self) -> str:
        return json.dumps(to_json(self))

    @property
    def wording(self) -> str:
        """Everything that granting it would store, the notes too, since agents read those."""
        parts = [f"Read {ref.path}" + (f" — {ref.note}" if ref.note else "") for ref in self.add]
        return "; ".join(parts + ["Switch sandbox mode off"] * self.sandbox_off)

    def grant(self, project: Project) -> Project:
        references = {ref.path: ref for ref in (*project.reference_dirs, *self.add)}
        return replace(
            project,
            reference_dirs=tuple(references.values()),
            sandbox=project.sandbox and not self.sandbox_off,
        )
