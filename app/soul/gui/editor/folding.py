"""Folded lines are blocks that Qt hides. Nothing else remembers a fold, so none can go stale."""

from collections.abc import Iterator

from PySide6.QtGui import QTextBlock, QTextDocument


def is_folded(block: QTextBlock) -> bool:
    """Whether the lines after this one are hidden."""
    return not block.next().isVisible()


def hidden_after(block: QTextBlock) -> range:
    first = block.blockNumber() + 1
    while is_folded(block):
        block = block.next()
    return range(first, block.blockNumber() + 1)


def unfold_at(block: QTextBlock) -> None:
    """The fold that hides a line, or that follows it."""
    while not block.isVisible():
        block = block.previous()
    set_hidden(block.document(), hidden_after(block), hidden=False)


def set_hidden(document: QTextDocument, lines: range, *, hidden: bool) -> None:
    if blocks := list(blocks_in(document, lines)):
        for block in blocks:
            block.setVisible(not hidden)
            block.setLineCount(0 if hidden else 1)
        start = max(blocks[0].position() - 1, 0)  # with the line that bears the pill
        document.markContentsDirty(start, blocks[-1].position() + blocks[-1].length() - start)


def blocks_in(document: QTextDocument, lines: range) -> Iterator[QTextBlock]:
    block = document.findBlockByNumber(lines.start)
    for _ in range(lines.start, min(lines.stop, document.blockCount())):
        yield block
        block = block.next()
