"""Renders the icon. After changing it, run `python -m bundling.icons` in packaging/."""

import struct

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bundling.layout import ICON_SOURCE, ICONS

LINUX_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)
WINDOWS_SIZES = (16, 24, 32, 48, 64, 256)
MACOS_TYPES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512}


def render_for_linux() -> None:
    for size in LINUX_SIZES:
        _png(size)


def render_resources() -> None:
    pngs = {size: _png(size) for size in {*WINDOWS_SIZES, *MACOS_TYPES.values()}}
    ICON_SOURCE.with_suffix(".ico").write_bytes(_ico(pngs))
    ICON_SOURCE.with_suffix(".icns").write_bytes(_icns(pngs))


def _png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON_SOURCE)).render(painter)
    ICONS.mkdir(parents=True, exist_ok=True)
    path = ICONS / f"{size}.png"
    image.save(str(path))
    return path.read_bytes()


# Qt writes only one size into a file. Both formats are a short table in front of PNGs.
def _ico(pngs: dict[int, bytes]) -> bytes:
    table, images = struct.pack("<3H", 0, 1, len(WINDOWS_SIZES)), b""
    for size in WINDOWS_SIZES:
        offset = 6 + 16 * len(WINDOWS_SIZES) + len(images)
        table += struct.pack(
            "<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(pngs[size]), offset
        )
        images += pngs[size]
    return table + images


def _icns(pngs: dict[int, bytes]) -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(kind, pngs[size]) for kind, size in MACOS_TYPES.items()))


if __name__ == "__main__":
    render_resources()
