"""The `updated` field: written one way, read in any spelling that has only one meaning."""

import re
import time
from datetime import datetime

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DATES = (
    r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?: ?日)?",
    WEEKDAY + r"(?P<d>\d\d?)[ -](?P<m>[a-z]{3})[a-z]*[ ,-]+(?P<y>\d{4})",
    WEEKDAY + r"(?P<m>[a-z]{3})[a-z]*\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    # With slashes the day and the month can be told apart only when the day is past 12.
    r"(?P<d>1[3-9]|[23]\d)[/-](?P<m>\d\d?)[/-](?P<y>\d{4})",
    r"(?P<m>\d\d?)[/-](?P<d>1[3-9]|[23]\d)[/-](?P<y>\d{4})",
)
CLOCK = r"(?:t|,? ?(?:at )?)(\d\d?):(\d\d)(:\d\d)?(?:\.\d+)? ?([ap]m)? ?(z|utc|gmt)?([+-][\d:]+)?"


def format_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def parse_time(text: str) -> float | None:
    """Seconds since 1970. A time without a zone is local."""
    for spell in (str.strip, _as_iso):
        try:
            return datetime.fromisoformat(spell(text)).timestamp()
        except (ValueError, OverflowError, OSError):
            continue
    return None


def _as_iso(text: str) -> str:
    text = " ".join(text.lower().split())
    date = next(filter(None, (re.match(pattern, text) for pattern in DATES)), None)
    if date is None:
        raise ValueError(text)
    month = int(date["m"]) if date["m"].isdigit() else MONTHS.index(date["m"]) + 1
    return f"{date['y']}-{month:02}-{int(date['d']):02}T{_iso_clock(text[date.end() :] or '0:00')}"


def _iso_clock(text: str) -> str:
    clock = re.fullmatch(CLOCK, text)
    if clock is None:
        raise ValueError(text)
    hours, minutes, seconds, half, utc, offset = clock.groups("")
    hour = int(hours) % 12 + 12 * (half == "pm") if half else int(hours)
    zone = re.sub(r"^([+-])(\d)\b", r"\g<1>0\2", offset) or ("Z" if utc else "")
    return f"{hour:02}:{minutes}{seconds}{zone}"
