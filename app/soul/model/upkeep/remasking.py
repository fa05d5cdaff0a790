"""Masks again all that a Soul with an older masking has stored, also where its log is gone."""

import json

from soul.model.agents.codex.instructions import CodexInstructions
from soul.model.agents.openclaw.instructions import OpenClawInstructions
from soul.model.agents.registry import SPECS
from soul.model.base.secrets import MASKING_VERSION, mask_json, mask_secrets
from soul.model.history.forgetting import scrub
from soul.model.history.history import History
from soul.model.history.ingest.scanner import LOCK_WAIT_SECONDS
from soul.model.inbox.inbox import Inbox
from soul.model.inbox.store.erasing import mask_candidates
from soul.model.memory.journal import Journal
from soul.model.storage.notices import ERROR_LOG
from soul.model.storage.storage import Storage


class Remasking:
    """Masks all that is stored again. It can be stopped, and goes on the next time."""

    def __init__(self, storage: Storage, journal: Journal, history: History, inbox: Inbox) -> None:
        self._storage = storage
        self._database = storage.database
        self._journal = journal
        self._history = history
        self._inbox = inbox

    @property
    def is_due(self) -> bool:
        return bool(self._database.fact("masking") < MASKING_VERSION)

    def run_if_due(self, wait: float = LOCK_WAIT_SECONDS) -> None:
        if not self.is_due:
            return
        with self._history.scanner.exclusively(wait):
            self._mask_turns()
            self._mask_waiting_turns()
            mask_candidates(self._database)
            self._inbox.identities.index_all()  # the look-up terms are the candidates' words
            self._drop_copies_of_settings()
            log = self._storage.locations.data / ERROR_LOG
            self._storage.config_files.update(log, mask_secrets)
            if scrub(self._database):  # or another program keeps traces on disk until next time
                self._database.set_fact("masking", MASKING_VERSION)

    def _mask_turns(self) -> None:
        reached = f"masking {MASKING_VERSION} reached"
        while last := self._history.store.mask_again(after=self._database.fact(reached) or 0):
            self._database.set_fact(reached, last)

    def _mask_waiting_turns(self) -> None:
        # A turn that is too empty to be stored waits in its log's cursor.
        sql = """SELECT rowid, cursor FROM logs WHERE instr(cursor, CAST('"waiting"' AS BLOB))"""
        for row, stored in self._database.rows(sql):
            cursor = json.loads(stored)
            cursor["waiting"] = mask_json(cursor.get("waiting"), {"id", "session", "cwd", "log"})
            update = "UPDATE logs SET cursor = ? WHERE rowid = ?"
            self._database.execute(update, (json.dumps(cursor).encode(), row))

    def _drop_copies_of_settings(self) -> None:
        """Erase whole copies of settings files, which format 1 kept with their credentials."""
        codex = CodexInstructions(SPECS["codex"], self._storage).config_file
        openclaw = OpenClawInstructions(SPECS["openclaw"], self._storage).settings_file
        for path in {codex, openclaw, *self._journal.trim_settings()}:
            self._storage.versions.erase(path)
