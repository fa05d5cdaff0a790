"""Qt counts text in UTF-16 units, so an emoji is two where Python sees one."""


def qt_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
