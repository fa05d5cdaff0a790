"""Small widgets. All of them show text as text, whatever it holds."""

import html
from collections.abc import Callable, Collection, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyleOptionButton,
    QTabBar,
    QWidget,
)

from soul.model.base.macos import IS_MAC

Handler = Callable[[], object]
Keys = str | QKeySequence.StandardKey

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
# On macOS, Qt reads Ctrl as Command and Meta as Control. These would switch apps or open Spotlight.
MAC_KEYS: dict[Keys, Keys] = {
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "Ctrl+Space": "Alt+Esc",
}


def label(text: str = "", role: str = "", *, wrap: bool = False, tone: str = "") -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    widget.setProperty("tone", tone)
    if role in ("pill", "key"):
        widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return widget


def empty_note(text: str = "") -> QLabel:
    widget = label(text, "empty", wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


class ElidedLabel(QLabel):
    """One line that ends in an ellipsis, rather than make its pane wider."""

    def __init__(self, text: str = "", role: str = "note") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        set_tip(self, text)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class FlowingLabel(QLabel):
    """A label that takes one line if there is room, so that a link can follow it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.text()) + 2
        return QSize(width, self.heightForWidth(width))


def button(text: str, on_click: Handler | None = None, role: str = "") -> QPushButton:
    widget = QPushButton(literal(text), autoDefault=False)
    widget.setProperty("role", role)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_click:
        widget.clicked.connect(lambda: on_click())  # the lambda drops Qt's `checked`
    return widget


def menu_button(text: str, fill: Callable[[QMenu], None], role: str = "") -> QPushButton:
    """A button whose menu is filled afresh each time it opens."""
    widget = button(text, role=role)
    widget.setProperty("opens", True)
    widget.setMenu(live_menu(fill, widget))
    return widget


class PopupButton(QPushButton):
    """Looks like a menu button, but opens a popup of the owner's making."""

    def __init__(self, on_click: Handler, name: str = "", text: str = "", role: str = "") -> None:
        super().__init__(text, autoDefault=False)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setProperty("opens", True)
        self.clicked.connect(lambda: on_click())

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        option.features |= QStyleOptionButton.ButtonFeature.HasMenu


def live_menu(fill: Callable[[QMenu], None], parent: QWidget | None) -> QMenu:
    menu = QMenu(parent)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def add_action(menu: QMenu, text: str, handler: Handler, keys: Keys = "") -> QAction:
    action = menu.addAction(literal(text))
    action.setShortcut(_sequence(keys))
    action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS takes "About You" for "About Soul"
    action.triggered.connect(lambda: handler())
    return action


def add_shortcut(widget: QWidget, keys: Keys, handler: Handler, *, own_focus: bool = False) -> None:
    """A shortcut that works while the focus is inside `widget`, or with `own_focus` on it."""
    shortcut = QShortcut(_sequence(keys), widget)
    scope = Qt.ShortcutContext
    shortcut.setContext(scope.WidgetShortcut if own_focus else scope.WidgetWithChildrenShortcut)
    shortcut.activated.connect(handler)


def key_names(keys: str) -> str:
    """As this system writes them: Ctrl+K, or ⌘K."""
    return _sequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _sequence(keys: Keys) -> QKeySequence:
    return QKeySequence(MAC_KEYS.get(keys, keys) if IS_MAC else keys)


def tabs(name: str, titles: Iterable[str]) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    bar.setAccessibleName(name)
    bar.setElideMode(Qt.TextElideMode.ElideNone)
    bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    for title in titles:
        bar.addTab(title)
    return bar


def field(name: str, text: str = "", role: str = "") -> QLineEdit:
    """Make a text field. `name` is its placeholder and its accessible name."""
    widget = QLineEdit(text, placeholderText=name)
    widget.setAccessibleName(name)
    widget.setAcceptDrops(False)  # a dropped folder is a project, never text
    widget.setProperty("role", role)
    return widget


def switch(text: str, checked: bool, on_click: Callable[[bool], object] | None = None) -> QCheckBox:
    widget = QCheckBox(literal(text))
    widget.setChecked(checked)
    if on_click:
        widget.clicked.connect(lambda: on_click(widget.isChecked()))
    return widget


def choice(name: str, options: Iterable[tuple[str, object]], current: object = None) -> QComboBox:
    widget = QComboBox()
    widget.setView(QListView())  # the stock view ignores the style sheet
    widget.setAccessibleName(name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(10)
    set_options(widget, options, current)
    return widget


def set_options(widget: QComboBox, options: Iterable[tuple[str, object]], current: object) -> None:
    widget.clear()
    for index, (text, value) in enumerate(options):
        widget.addItem(text, value)
        if value == current:
            widget.setCurrentIndex(index)


def set_tone(widget: QWidget, tone: str) -> None:
    if (widget.property("tone") or "") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def literal(text: str) -> str:
    """Escape text for a button or a menu, where & and a tab have a meaning."""
    return text.replace("&", "&&").replace("\t", " ")


def set_tip(widget: QWidget, text: str) -> None:
    """Give a widget a tooltip. A screen reader gets the same words, without the HTML."""
    widget.setToolTip(as_tooltip(text))
    widget.setAccessibleDescription(text)


def as_tooltip(text: str) -> str:
    """Escape text as HTML for a tooltip, so that Qt has nothing to guess."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def bring_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def qt_length(text: str) -> int:
    """Count text as Qt does, in UTF-16 units: an emoji is two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def on_keys(widget: QWidget, keys: Collection[Qt.Key], handler: Handler) -> None:
    usual = widget.keyPressEvent

    def press(event: QKeyEvent) -> None:
        if event.key() in keys:
            handler()
        else:
            usual(event)

    widget.keyPressEvent = press  # type: ignore[method-assign]


def in_turn(*handlers: Handler) -> Handler:
    def run() -> None:
        for handler in handlers:
            handler()

    return run
