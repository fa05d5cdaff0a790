"""Asks which files a section is for, and shows how many the answer matches."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from soul.gui.app import App
from soul.gui.kit.language import counted, tr
from soul.gui.kit.picker import Picker
from soul.gui.kit.rows import Row
from soul.model.agents.formats.globs import split_at_commas
from soul.model.base.text import shortened
from soul.model.briefing.scoped.choosing import ProjectFiles
from soul.model.memory.destinations import ProjectFile

LONGEST_TITLE = 22


class ScopePicker(Picker):
    def __init__(
        self,
        app: App,
        anchor: QWidget,
        title: str,
        target: ProjectFile,
        choose: Callable[[Sequence[str]], object],
    ) -> None:
        self._target = target
        self._files: ProjectFiles | None = None
        super().__init__(app.theme, anchor, self._rows, choose, name=tr("For these files"))
        self.query.setPlaceholderText(
            tr(
                "Which files is “{title}” for? Such as web/**",
                title=shortened(title, LONGEST_TITLE),
            )
        )
        app.git_reads.run(self, lambda: ProjectFiles(target.root), self._take)

    def _take(self, files: ProjectFiles) -> None:
        self._files = files
        self.refresh()
        self.place(self.width(), self.pos())

    def _rows(self, query: str) -> list[Row]:
        typed = [tuple(split_at_commas(query))] if split_at_commas(query) else []
        usual = ((glob,) for glob in (self._files.suggestions(query) if self._files else ()))
        return list(map(self._row, dict.fromkeys([*typed, *usual])))

    def _row(self, globs: tuple[str, ...]) -> Row:
        count = self._files.count(globs) if self._files else None
        aside = "" if count is None else counted("{count} file", "{count} files", count)
        detail = tr("Into {name}", name=self._target.name)
        return Row(globs, ", ".join(globs), detail, aside, "warning" if count == 0 else "muted")
