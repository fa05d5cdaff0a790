"""Decode JSON into structs quickly, and mend what a strict decoder refuses."""

import json
import re
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

MOST_MENDS = 20
_PLACE = re.compile(r" - at `\$(.+)`$")
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_OBJECT_START = re.compile(r'\{\s*"')
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
LAST_SECOND = 32_503_680_000  # the year 3000; larger numbers are milliseconds


class Decoder(Generic[T]):
    """Decodes log records, skipping the undeclared fields that are most of a log."""

    def __init__(self, kind: type[T]) -> None:
        self._decode = msgspec.json.Decoder(kind).decode

    def __call__(self, data: bytes | str | msgspec.Raw) -> T | None:
        try:
            return self._decode(data)
        except (ValueError, RecursionError):
            text = data if isinstance(data, str) else bytes(data).decode("utf-8", "replace")
        try:
            return self._mend(_parse(text))
        except (ValueError, RecursionError, LookupError, TypeError):
            return None

    def _mend(self, value: Any) -> T | None:
        """Drop each field of an unexpected type, so that it costs only itself."""
        for _ in range(MOST_MENDS):
            text = json.dumps(value, ensure_ascii=False)
            try:
                return self._decode(text.encode("utf-8", "replace"))  # lone surrogates become "?"
            except msgspec.ValidationError as error:
                place = _PLACE.search(str(error))
                if not place:
                    return None
                *parents, last = [key or int(index) for key, index in _STEP.findall(place[1])]
                holder = value
                for step in parents:
                    holder = holder[step]
                del holder[last]
        return None


def _parse(text: str) -> Any:
    """Parse JSON, or else the object that ends a line after junk or a record torn by a crash."""
    text = text.strip("\ufeff\0 \t\r\n")
    try:
        return _LENIENT.decode(text)
    except ValueError:
        starts = islice(_OBJECT_START.finditer(text, 1), MOST_MENDS if len(text) < 2**20 else 1)
    for start in starts:
        try:
            value = _LENIENT.decode(text[start.start() :])
        except ValueError:
            continue
        if "timestamp" in value:  # otherwise it is the last nested object of the torn record
            return value
    raise ValueError("not JSON")


class _Block(msgspec.Struct):
    text: str = ""


_content: Decoder[Any] = Decoder(str | list[_Block | str] | _Block)  # type: ignore[arg-type]


def text_of(content: msgspec.Raw | str) -> str:
    """The text in a string or a list of blocks, which was left undecoded until now."""
    value = content if isinstance(content, str) else _content(content)
    blocks = value if isinstance(value, list) else [value or ""]
    return "\n".join(filter(None, (b if isinstance(b, str) else b.text for b in blocks)))


def seconds(moment: str | float | None) -> float:
    """Epoch seconds from an ISO time, seconds or milliseconds; 0 when there is no telling."""
    if isinstance(moment, str):
        try:
            parsed = datetime.fromisoformat(moment)
            moment = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
        except ValueError:
            return 0.0
    if not isinstance(moment, int | float) or not 0 < moment < LAST_SECOND * 1000:
        return 0.0
    return moment if moment < LAST_SECOND else moment / 1000
