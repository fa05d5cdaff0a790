"""Colours and text sizes, by role. The values live in the resources."""

import json
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from soul.model.base.locations import resource

TEXT_SIZES = {
    "tiny": 11,
    "small": 12,
    "normal": 13,
    "editor": 14,
    "title": 15,
    "large": 18,
    "headline": 26,
}
SMALLEST_ZOOM, LARGEST_ZOOM = -2, 6
ZOOM_STEP = 0.1
# Chinese and Japanese share characters but draw them differently.
REGIONAL_FONTS = {
    "zh": ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC"],
    "ja": ["Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP"],
}
CODE_FONTS = ["SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono"]
Role = QPalette.ColorRole
PALETTE = {
    "window": (Role.Window,),
    "pane": (Role.Base, Role.Button, Role.ToolTipBase),
    "card": (Role.AlternateBase,),
    "text": (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText, Role.HighlightedText),
    "muted": (Role.PlaceholderText,),
    "selection": (Role.Highlight,),
    "accent": (Role.Link, Role.Accent),
}


def load_colours(scheme: str) -> dict[str, str]:
    colours: dict[str, str] = json.loads(resource(f"themes/{scheme}.json").read_bytes())
    return colours


class Theme(QObject):
    changed = Signal()

    def __init__(self, application: QApplication, parent: QObject) -> None:
        super().__init__(parent)
        self.scheme = ""
        self.zoom = 0
        self._application = application
        self._setting = "system"
        self._language = "en"
        self._colours: dict[str, str] = {}
        self._applied: object = None
        for font in resource("fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(font))
        application.styleHints().colorSchemeChanged.connect(self._apply)

    def use(self, setting: str, language: str) -> None:
        self._setting, self._language = setting, language
        self._apply()

    def set_zoom(self, zoom: int) -> None:
        self.zoom = max(SMALLEST_ZOOM, min(zoom, LARGEST_ZOOM))
        if self._applied:
            self._apply()

    def colour(self, role: str) -> QColor:
        return QColor(self._colours[role])

    def size(self, role: str) -> int:
        return round(TEXT_SIZES[role] * (1 + ZOOM_STEP * self.zoom))

    def font(self, size: str = "normal", *, strong: bool = False) -> QFont:
        font = QFont(["Inter", *REGIONAL_FONTS.get(self._language, REGIONAL_FONTS["zh"])])
        font.setPixelSize(self.size(size))
        font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

    def code_font(self) -> QFont:
        font = QFont(CODE_FONTS)
        font.setStyleHint(QFont.StyleHint.Monospace)
        font.setPixelSize(self.size("small"))
        return font

    def _apply(self) -> None:
        is_dark = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        followed = "dark" if is_dark else "light"
        self.scheme = followed if self._setting == "system" else self._setting
        if self._applied == (self.scheme, self._language, self.zoom):
            return
        self._applied = (self.scheme, self._language, self.zoom)
        self._colours = load_colours(self.scheme)
        palette = QPalette(self.colour("pane"), self.colour("window"))
        for name, roles in PALETTE.items():
            for role in roles:
                palette.setColor(role, self.colour(name))
        self._application.setPalette(palette)
        self._application.setFont(self.font())
        self._application.setStyleSheet(self._style_sheet())
        self.changed.emit()

    def _style_sheet(self) -> str:
        icons = {
            name: resource(f"icons/{name}-{self.scheme}.svg").as_posix()
            for name in ("chevron", "check")
        }
        sizes = {name: self.size(name) for name in TEXT_SIZES}
        veil = self._colours["accent_soft"].replace("#", "#ee")
        fonts = ", ".join(f'"{family}"' for family in self.font().families())
        template = Template(resource("themes/style.qss").read_text(encoding="utf-8"))
        return template.substitute(self._colours, veil=veil, fonts=fonts, **icons, **sizes)
