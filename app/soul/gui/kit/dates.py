"""Times as people say them."""

from PySide6.QtCore import QDateTime, QLocale

from soul.gui.kit.language import counted, tr

MINUTE, HOUR = 60, 3600
WEEK_DAYS, MONTH_DAYS, YEAR_DAYS = 7, 30, 365


def ago(moment: float, now: float) -> str:
    seconds = now - moment
    if seconds < MINUTE:
        return tr("just now")
    if seconds < HOUR:
        return tr("{count} min ago", count=int(seconds // MINUTE))
    day = _local(moment).date()
    days = day.daysTo(_local(now).date())
    if days == 0 or seconds < 12 * HOUR:
        return counted("{count} hour ago", "{count} hours ago", int(seconds // HOUR))
    if days == 1:
        return tr("yesterday")
    if days < WEEK_DAYS:
        return counted("{count} day ago", "{count} days ago", days)
    return QLocale().toString(day, tr("d MMM yyyy"))


def roughly_ago(moment: float, now: float) -> str:
    """For comparing times, where the exact date of an old one is of no interest."""
    days = int((now - moment) // (24 * HOUR))
    if days >= 2 * YEAR_DAYS:
        return counted("{count} year ago", "{count} years ago", days // YEAR_DAYS)
    if days >= 2 * MONTH_DAYS:
        return counted("{count} month ago", "{count} months ago", days // MONTH_DAYS)
    if days >= WEEK_DAYS:
        return counted("{count} week ago", "{count} weeks ago", days // WEEK_DAYS)
    if days >= 2:
        return counted("{count} day ago", "{count} days ago", days)
    return ago(moment, now)


def date_and_time(moment: float) -> str:
    return QLocale().toString(_local(moment), tr("d MMM yyyy") + ", HH:mm")


def _local(moment: float) -> QDateTime:
    return QDateTime.fromSecsSinceEpoch(int(moment))
