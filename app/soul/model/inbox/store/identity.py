"""Which candidate a rule belongs to.

A wording that was seen before is known by its letters alone. Only a new one is compared by meaning,
so no change to the word lists can part a rule from its candidate, or from its decision.
"""

import unicodedata
from collections.abc import Callable, Iterator

from soul.model.base.text import one_line, short_id
from soul.model.rules.likeness.compare import Gist, likeness_fingerprint, same_rule
from soul.model.storage.database.connection import IN_LIST, Database, as_list

MOST_LOOKALIKES = 12
INDEXED_PER_TRANSACTION = 2000


def wording_digest(wording: str) -> str:
    """Digest a wording. The result is stored, so this must never change."""
    letters = one_line(unicodedata.normalize("NFKC", wording).casefold()).rstrip(".!。 ")
    return short_id(f"wording\n{letters}")


class Identities:
    def __init__(self, database: Database, gist: Callable[[str], Gist]) -> None:
        self._database = database
        self._gist = gist

    def by_digest(self, digest: str) -> list[str]:
        sql = "SELECT candidate FROM wordings WHERE digest = ?"
        return [row[0] for row in self._database.rows(sql, (digest,))]

    def by_meaning(self, wording: str) -> Iterator[str]:
        gist = self._gist(wording)
        rows = self._database.rows(
            "SELECT id, content FROM ("
            f"  SELECT candidate FROM candidate_terms WHERE term {IN_LIST}"
            "  GROUP BY candidate ORDER BY count(*) DESC LIMIT ?"
            ") CROSS JOIN candidates ON id = candidate",
            (as_list(gist.lookup_terms), MOST_LOOKALIKES),
        )
        return (row["id"] for row in rows if same_rule(gist, self._gist(row["content"])))

    def add_digest(self, candidate: str, digest: str) -> None:
        self._database.execute("INSERT OR IGNORE INTO wordings VALUES (?, ?)", (digest, candidate))

    def index(self, candidate: str, wording: str) -> None:
        self.add_digest(candidate, wording_digest(wording))
        self._database.execute("DELETE FROM candidate_terms WHERE candidate = ?", (candidate,))
        terms = [(term, candidate) for term in self._gist(wording).lookup_terms]
        self._database.execute_many("INSERT OR IGNORE INTO candidate_terms VALUES (?, ?)", terms)

    @property
    def is_current(self) -> bool:
        return bool(self._database.fact("likeness") == likeness_fingerprint())

    def bring_up_to_date(self) -> None:
        # Index every candidate again if the word lists have changed. Call it before a look-up.
        if not self.is_current:
            self.index_all()

    def index_all(self) -> None:
        rows = self._database.rows(
            "SELECT id, content FROM candidates "
            "WHERE kind IN ('rule', 'proposal', 'import', 'note')"
        )
        for start in range(0, len(rows), INDEXED_PER_TRANSACTION):
            batch = rows[start : start + INDEXED_PER_TRANSACTION]
            for _, content in batch:
                self._gist(content)  # now, so that no writer waits for it
            with self._database.transaction():
                for candidate, content in batch:
                    if self._database.value("SELECT 1 FROM candidates WHERE id = ?", (candidate,)):
                        self.index(candidate, content)
        self._database.set_fact("likeness", likeness_fingerprint())
