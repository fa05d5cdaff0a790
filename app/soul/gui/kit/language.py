"""Words, numbers and dates in the window's language. The English text is a translation's key."""

from PySide6.QtCore import QCoreApplication, QDateTime, QLibraryInfo, QLocale, QObject, QTranslator

from soul.model.base.messages import Language, Message, Plural
from soul.model.base.translations import LANGUAGES, Catalogue, catalogue_file

MINUTE, HOUR = 60, 3600
WEEK_DAYS, MONTH_DAYS, YEAR_DAYS = 7, 30, 365
CONTEXT = "soul"
LOCALES = {"en": "en_US", "zh": "zh_CN", "ja": "ja_JP"}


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
    """Say roughly how long ago a moment was, never as an exact date."""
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


def tr(template: str, /, **values: object) -> str:
    return say(Message(template, **values))


def say(message: Message) -> str:
    return message.render(_Installed())


def counted(one: str, many: str, /, count: int, **values: object) -> str:
    return say(Plural(one, many, count, **values))


def number(value: int) -> str:
    return QLocale().toString(value)


def resolve_language(setting: str) -> str:
    if setting in LANGUAGES:
        return setting
    preferred = (name[:2] for name in QLocale.system().uiLanguages())
    return next((code for code in preferred if code in LANGUAGES), "en")


class _Installed(Language):
    """Whichever language the application has been given."""

    def translate(self, template: str, count: int | None) -> str:
        return QCoreApplication.translate(CONTEXT, template, None, -1 if count is None else count)

    def number(self, count: int) -> str:
        return number(count)


class _Translator(QTranslator):
    def __init__(self, language: str, parent: QObject) -> None:
        super().__init__(parent)
        self._catalogue = Catalogue(catalogue_file(language))

    def isEmpty(self) -> bool:
        return False

    def translate(
        self, context: str, source: str, disambiguation: str | None = None, n: int = -1
    ) -> str | None:
        if context != CONTEXT:
            return None
        return self._catalogue.translate(source, None if n < 0 else n)


class Translators(QObject):
    """Holds the installed translators: Soul's own, and Qt's for its standard menus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.code = ""
        self._installed: list[QTranslator] = []

    def use(self, setting: str) -> bool:
        """Switch language, and say whether it changed. Existing widgets keep their texts."""
        code = resolve_language(setting)
        if code == self.code:
            return False
        self.code = code
        for translator in self._installed:
            QCoreApplication.removeTranslator(translator)
        self._installed = []
        is_systems = QLocale.system().name().startswith(code)
        QLocale.setDefault(QLocale.system() if is_systems else QLocale(LOCALES[code]))
        if code != "en":
            folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
            standard = QTranslator(self)
            standard.load(QLocale(LOCALES[code]), "qtbase", "_", folder)
            self._installed = [standard, _Translator(code, self)]
        for translator in self._installed:
            QCoreApplication.installTranslator(translator)
        return True


def token_count(count: int) -> str:
    return counted("{count} token", "{count} tokens", count)
