"""Translations. The English text is the key, in the window and in the model's messages alike."""

import json
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

from soul.model.base.locations import resource
from soul.model.base.messages import Message

CONTEXT = "soul"
LANGUAGES = {"en": "English", "zh": "简体中文", "ja": "日本語"}
LOCALES = {"en": "en_US", "zh": "zh_CN", "ja": "ja_JP"}


def tr(template: str, /, **values: object) -> str:
    return say(Message(template, **values))


def say(message: Message) -> str:
    return message.render(partial(QCoreApplication.translate, CONTEXT))


def number(value: int) -> str:
    return QLocale().toString(value)


def resolve_language(setting: str) -> str:
    if setting in LANGUAGES:
        return setting
    preferred = (name[:2] for name in QLocale.system().uiLanguages())
    return next((code for code in preferred if code in LANGUAGES), "en")


class Catalogue(QTranslator):
    def __init__(self, language: str, parent: QObject) -> None:
        super().__init__(parent)
        path = resource(f"translations/{language}.json")
        self._texts: dict[str, str] = json.loads(path.read_bytes())

    def isEmpty(self) -> bool:
        return False

    def translate(
        self, context: str, source: str, disambiguation: str | None = None, n: int = -1
    ) -> str | None:
        return self._texts.get(source) if context == CONTEXT else None


class Language(QObject):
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
            self._installed = [standard, Catalogue(code, self)]
        for translator in self._installed:
            QCoreApplication.installTranslator(translator)
        return True
