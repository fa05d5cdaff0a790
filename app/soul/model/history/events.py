"""What a scan reports."""

from dataclasses import dataclass

from soul.model.storage.messages import Message


@dataclass(frozen=True)
class ScanProgress:
    done: int  # bytes
    total: int


@dataclass(frozen=True)
class ScanFinished:
    """The totals now stored, and every warning that still holds."""

    sessions: int
    turns: int
    warnings: tuple[Message, ...]
    changed: bool


ScanEvent = ScanProgress | ScanFinished
