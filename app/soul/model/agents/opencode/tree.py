"""OpenCode before SQLite: a JSON file for each session, message and part."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from soul.model.agents.logs import jsonl
from soul.model.agents.logs.decoding import Decoder, seconds
from soul.model.agents.logs.reader import Log, file_logs
from soul.model.agents.logs.transcript import Transcript
from soul.model.agents.opencode import messages
from soul.model.agents.opencode.messages import LogMessage, Times


class _Session(msgspec.Struct):
    directory: str = ""
    parentID: str | None = None


class _Place(msgspec.Struct):
    cwd: str = ""


class _Located(msgspec.Struct):
    path: _Place | None = None


_session = Decoder(_Session)
_located = Decoder(_Located)


def holds(path: str) -> bool:
    return Path(path).parts[-4:-2] == ("storage", "session")


def is_session_file(path: str) -> bool:
    return path.endswith(".json") and holds(path)


def sessions(paths: Iterable[str]) -> Iterator[Log]:
    for log in file_logs(paths):
        of_messages, of_parts = _folders(Path(log.path))
        logged = _files(of_messages)
        last = logged[-1:] + _files(of_parts / logged[-1].stem) if logged else []
        marks = [file.signature for file in file_logs(map(str, last))]
        yield log._replace(
            signature=f"{log.signature}:{len(logged)}:{len(marks)}:{marks[:1]}{marks[-1:]}"
        )


def read(log: Log, transcript: Transcript) -> None:
    path = Path(log.path)
    session = jsonl.document(path, _session) or _Session()
    if session.parentID:
        return
    of_messages, of_parts = _folders(path)
    files = _files(of_messages)
    places = (found.path for file in files if (found := jsonl.document(file, _located)))
    folder = session.directory or next((place.cwd for place in places if place), "")
    messages.read_session(path.stem, folder, _messages(files, of_parts, transcript), transcript)


def _messages(files: list[Path], parts: Path, transcript: Transcript) -> Iterator[LogMessage]:
    infos = [(info, file) for file in files if (info := jsonl.document(file, messages.decode_info))]
    transcript.cursor.bad_lines += len(files) - len(infos)
    for info, file in sorted(infos, key=lambda pair: seconds((pair[0].time or Times()).created)):
        found = [jsonl.document(part, messages.decode_part) for part in _files(parts / file.stem)]
        transcript.cursor.bad_lines += found.count(None)
        yield LogMessage(info, list(filter(None, found)))


def _folders(session: Path) -> tuple[Path, Path]:
    if session.parent.name == "info":  # the first generation
        root = session.parents[1]
        return root / "message" / session.stem, root / "part" / session.stem
    root = session.parents[2]
    return root / "message" / session.stem, root / "part"


def _files(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(".json")]  # noqa: PTH208
    except OSError:
        return []
