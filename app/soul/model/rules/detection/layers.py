"""Whether a rule is about this project. In doubt it is about the person."""

from soul.model.rules.detection.claims import Claim
from soul.model.rules.detection.patterns import pattern

# The first that matches decides.
_EVIDENCE = (
    (False, pattern("EVERY_PROJECT")),
    (True, pattern("HERE")),
    (False, pattern("CONSENT | MYSELF | REPLY [^BREAK]* LANGUAGE | LANGUAGE [^BREAK]* REPLY")),
    (True, pattern("[^REASON] WE | [OUR LETS PATH]")),
    (True, pattern("[THE THIS] [^BREAK IN TO]{0,2} [STRUCTURE CODE]")),
    (False, pattern("REPLY | [I I_WOULD] [^BREAK]? [PREFER LIKE IN BE] | ME")),
    (True, pattern("MEMO | THE WORD? PRODUCT | ANY [^BREAK]? [STRUCTURE PRODUCT]")),
    (True, pattern("[^NEVER DONT STOP] WORK CODE")),  # a command to run
    # A statement of how things are or must be, as against an order.
    (True, pattern("BREAK [^BREAK ACT YOU ALWAYS NEVER DONT]{0,3} [STRUCTURE PRODUCT]")),
)
# Chinese and Japanese have no "the" to tell this project's database from databases at large.
_PART = pattern("[STRUCTURE PRODUCT]")
_REMEMBERED_FACT = pattern("REMEMBER BREAK? THAT? [^YOU TO ACT ALWAYS NEVER DONT]+ BE")


def is_about_the_project(claim: Claim) -> bool:
    readings = (claim.announcement, claim.setting, claim.reading)
    marks = "".join(reading.marks for reading in readings if reading)
    for verdict, shape in _EVIDENCE:
        if shape.search(marks):
            return verdict
    return bool(
        _REMEMBERED_FACT.search(marks) or (not claim.words.isascii() and _PART.search(marks))
    )
