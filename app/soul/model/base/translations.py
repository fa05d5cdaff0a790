"""The gettext catalogues in the resources, for any front end."""

import gettext
import io
from pathlib import Path

import polib

from soul.model.base.locations import resource
from soul.model.base.messages import Language

LANGUAGES = {"en": "English", "zh": "简体中文", "ja": "日本語"}


def catalogue_file(code: str) -> Path:
    return resource(f"translations/{code}.po")


class Catalogue(Language):
    """A language's translations, compiled on opening from the file that translators edit."""

    def __init__(self, path: Path) -> None:
        entries = polib.pofile(str(path), encoding="utf-8")
        self._texts = gettext.GNUTranslations(io.BytesIO(entries.to_binary()))
        self._singulars = {
            form: entry.msgid
            for entry in entries.translated_entries()
            if entry.msgid_plural
            for form in (entry.msgid, entry.msgid_plural)
        }

    def translate(self, template: str, count: int | None) -> str:
        if singular := self._singulars.get(template):
            # A message that was stored by format 1 has its count as text.
            return self._texts.ngettext(singular, template, 2 if count is None else count)
        return self._texts.gettext(template)
