"""Times as people say them."""

from PySide6.QtCore import QDateTime, QLocale

from soul.gui.kit.language import counted, tr

MINUTE, HOUR, WEEK_DAYS = 60, 3600, 7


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


def date_and_time(moment: float) -> str:
    return QLocale().toString(_local(moment), tr("d MMM yyyy") + ", HH:mm")


def _local(moment: float) -> QDateTime:
    return QDateTime.fromSecsSinceEpoch(int(moment))
