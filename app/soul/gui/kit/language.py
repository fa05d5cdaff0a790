"""Translations. The English text is the key, in the window and in the model's messages alike."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

from soul.model.base.messages import Language, Message, Plural
from soul.model.base.translations import LANGUAGES, Catalogue, catalogue_file

CONTEXT = "soul"
LOCALES = {"en": "en_US", "zh": "zh_CN", "ja": "ja_JP"}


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
        """Say whether the language changed. Widgets that exist already keep their texts."""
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
