"""Which memory a rule is for. In doubt the project's, since About You goes to every project."""

from typing import Literal

from soul.model.rules.detection.claims import Claim
from soul.model.rules.detection.patterns import pattern

Layer = Literal["system", "project"]

# The first that matches decides.
_EVIDENCE = (
    (False, pattern("EVERY_PROJECT")),
    (True, pattern("HERE")),
    (False, pattern("CONSENT | MYSELF | REPLY [^BREAK]* LANGUAGE | LANGUAGE [^BREAK]* REPLY")),
    (True, pattern("[^REASON] WE | [OUR LETS PATH]")),
    (True, pattern("[THE THIS] [^BREAK IN TO]{0,2} [STRUCTURE CODE]")),
    (False, pattern("REPLY | [I I_WOULD] [^BREAK]? [PREFER LIKE IN BE] | BREAK I USE WORD | ME")),
    (True, pattern("^ BREAK IN THE? [WORD WORD_S PRODUCT]+ BREAK")),  # "for invoices, ..."
    (True, pattern("MEMO | THE WORD? PRODUCT | ANY [^BREAK]? [STRUCTURE PRODUCT]")),
    (True, pattern("[^NEVER DONT STOP] WORK CODE")),  # a command to run
    # A statement of how things are or must be, as against an order.
    (True, pattern("BREAK [^BREAK ACT YOU ALWAYS NEVER DONT]{0,3} [STRUCTURE PRODUCT]")),
)
# Chinese and Japanese have no "the" to tell this project's database from databases at large.
_PART = pattern("[STRUCTURE PRODUCT]")
# Unlike AGENTS.md, it belongs to no project.
_AGENTS_OWN_MEMORY = (" memory", "记忆")
_GENERAL = pattern("[CRAFT TOOL WORK REPLY LANGUAGE YOU]")
_OTHER = pattern("[WORD WORD_S WORD_ED WORD_ING HAN CODE PRODUCT BEHAVE STRUCTURE]")
_REMEMBERED_FACT = pattern("REMEMBER BREAK? THAT? [^YOU TO ACT ALWAYS NEVER DONT]+ BE")


def layer_of(claim: Claim) -> Layer:
    return "project" if _is_about_the_project(claim) else "system"


def _is_about_the_project(claim: Claim) -> bool:
    readings = (claim.announcement, claim.setting, claim.reading)
    marks = "".join(
        mark
        for reading in filter(None, readings)
        for mark, word in zip(reading.marks, reading.skeleton.words, strict=True)
        if not word.endswith(_AGENTS_OWN_MEMORY)
    )
    for verdict, shape in _EVIDENCE:
        if shape.search(marks):
            return verdict
    if _REMEMBERED_FACT.search(marks) or (not claim.words.isascii() and _PART.search(marks)):
        return True
    return _speaks_of_a_domain(claim.reading.marks)


def _speaks_of_a_domain(marks: str) -> bool:
    """Whether its words are mostly not those of programming at large, or of working together."""
    general, other = len(_GENERAL.findall(marks)), len(_OTHER.findall(marks))
    return other > 2 * general + 1 if general else other > 0
