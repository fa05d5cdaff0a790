"""A day or a month that a question names, as in "what did we decide on 3 March?"."""

import re
from datetime import date
from typing import NamedTuple

MONTHS = "january february march april may june july august september october november december"
DAYS_AFTER = 7  # for which people still speak of a thing

_MONTH = f"(?P<name>{MONTHS.replace(' ', '|')})"
_DAY, _YEAR = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b", r"(?:,? ?(?P<year>\d{4})\b)"
# The fullest first. A month's name alone may be a word, as "may" is.
_SPELLINGS = (
    r"\b(?P<year>\d{4})-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?\b",
    r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>1?\d) ?月(?: ?(?P<day>[0-3]?\d) ?[日号])?",
    rf"\b{_DAY} (?:of )?{_MONTH}\b{_YEAR}?",
    rf"\b{_MONTH} {_DAY}{_YEAR}?",
    rf"\b{_MONTH}{_YEAR}",
    rf"\b(?:in|of|during) {_MONTH}\b",
)


class NamedDate(NamedTuple):
    written: str
    month: int
    day: int | None
    year: int | None

    def covers(self, moment: float) -> bool:
        """Whether something said then is of that day or month, or of just after it."""
        said = date.fromtimestamp(moment).toordinal()
        days = map(date.fromordinal, range(said - DAYS_AFTER, said + 1))
        return any(
            (day.month, day.day, day.year)
            == (self.month, self.day or day.day, self.year or day.year)
            for day in days
        )


def date_in(text: str) -> NamedDate | None:
    for spelling in _SPELLINGS:
        if found := re.search(spelling, text, re.IGNORECASE | re.ASCII):
            parts = found.groupdict()
            name = parts.get("name")
            month = MONTHS.split().index(name.lower()) + 1 if name else int(parts["month"])
            day, year = (int(parts[key]) if parts.get(key) else None for key in ("day", "year"))
            return NamedDate(found[0], month, day, year)
    return None
