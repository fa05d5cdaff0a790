"""Finds and moves saved lines by their words."""

from soul.model.memory.markdown.selection import Selection


def line_saying(soul, text, destination, twin=0):
    return [line for line in soul.memory.stories.lines_in(destination) if line.text == text][twin]


def origin_of(soul, text, destination):
    return soul.inbox.saved.origin(line_saying(soul, text, destination))


def move(soul, text, origin, target, twin=0):
    row = line_saying(soul, text, origin, twin).rows.start
    return soul.lines.move(Selection.around(soul.memory.text_of(origin), row), origin, target)
