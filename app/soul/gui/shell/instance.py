"""Keeps to one Soul per user and data folder.

A later launch first sends `soul VERSION` and gets the same from the running one. If that is older,
it quits and the launch takes over. Otherwise the launch hands over its request, as a line of JSON.
"""

import json
import os
import re
import signal
import socket as sockets
import struct
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from soul.model.base.messages import SoulError
from soul.model.base.paths import make_private_folder
from soul.model.base.records import Record, from_json, to_json
from soul.model.storage.notices import Notices

PATIENCE_SECONDS = 15
STEP_MILLISECONDS = 100
GREETING = b"soul "
OLDER_IS_RUNNING = "older-soul"  # a notice's topic
MACOS_PEER_PID = (0, 2)  # SOL_LOCAL and LOCAL_PEERPID, which Python does not name
# On Wayland a window may only come forward with the token that the launcher gave. Qt reads it here.
ACTIVATION_TOKEN = "XDG_ACTIVATION_TOKEN"


class Request(Record, frozen=True):
    """What a second launch asks of the first, as JSON whose unknown keys are ignored."""

    folders: tuple[Path, ...] = ()
    tray: bool = False
    quick: bool = False
    activation_token: str = ""


class Instance(QObject):
    requested = Signal(object)  # a Request
    superseded = Signal()  # a newer Soul waits for this one to quit

    def __init__(self, data_folder: Path, notices: Notices, version: str) -> None:
        super().__init__()
        self._notices = notices
        self._greeting = GREETING + version.encode() + b"\n"
        self._address = make_private_folder(data_folder) / "window.address"
        self._lock = QLockFile(str(data_folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim_or_forward(self, request: Request) -> bool:
        """True if this is now the one instance; False if the running one has the request."""
        deadline, met_older = time.monotonic() + PATIENCE_SECONDS, False
        while time.monotonic() < deadline:  # the other may be starting up or quitting
            if self._lock.tryLock(STEP_MILLISECONDS):
                self._notices.clear(OLDER_IS_RUNNING)
                self._listen()
                return True
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                return True  # a full or read-only disk must not keep the person from their files
            # Version 0 only asks. That also wakes Python, which handles a signal when it runs.
            answer, peer = self._exchange(GREETING + b"0\n" if met_older else self._greeting)
            if answer and _release(answer) >= _release(self._greeting):
                if self._forward(request):
                    return False
            elif answer and not met_older:
                met_older = True
                if not (answer.startswith(GREETING) or self._ask_to_quit(peer)):
                    break
        if not met_older:
            raise SoulError("Soul is already running, but does not answer.")
        error = SoulError("An older Soul is still running. Quit it, and start Soul again.")
        self._notices.post(OLDER_IS_RUNNING, error.message)  # a launcher shows no error
        self._forward(Request())
        raise error

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _listen(self) -> None:
        # The address is written down, since launches may differ in their temporary folder.
        with suppress(OSError):
            QLocalServer.removeServer(self._address.read_text(encoding="utf-8"))  # after a crash
        self._server.listen(f"soul-{os.urandom(8).hex()}")
        with suppress(OSError):
            self._address.write_text(self._server.fullServerName(), encoding="utf-8")

    def _forward(self, request: Request) -> bool:
        return bool(self._exchange(json.dumps(to_json(request)).encode() + b"\n")[0])

    def _exchange(self, line: bytes) -> tuple[bytes, int | None]:
        """Send the running Soul a line. Gives its answer, if any, and its process id."""
        socket = QLocalSocket()
        with suppress(OSError):
            socket.connectToServer(self._address.read_text(encoding="utf-8"))
        if not socket.waitForConnected(STEP_MILLISECONDS):
            return b"", None
        peer = _process_behind(socket)
        socket.write(line)
        socket.waitForReadyRead(PATIENCE_SECONDS * 1000)
        return bytes(socket.readLine().data()), peer

    def _ask_to_quit(self, peer: int | None) -> bool:
        """Have a running release before 0.3 save its typing and quit, by SIGTERM.

        Only the process that both holds the lock and answers at the address is sent it.
        """
        holder, _, _ = self._lock.getLockInfo()
        if peer == holder > 0:
            with suppress(OSError):
                os.kill(holder, signal.SIGTERM)
                return True
        return False

    def _answer(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.readyRead.connect(partial(self._read, socket))
            socket.disconnected.connect(socket.deleteLater)
            self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            line = bytes(socket.readLine().data())
            is_greeting = line.startswith(GREETING)
            socket.write(self._greeting if is_greeting else b"ok\n")
            socket.flush()
            if is_greeting and _release(line) > _release(self._greeting):
                self.superseded.emit()
            with suppress(ValueError, SoulError):
                request = from_json(Request, json.loads(line))
                if request.activation_token:
                    os.environ[ACTIVATION_TOKEN] = request.activation_token
                self.requested.emit(request)


def _release(greeting: bytes) -> tuple[int, ...]:
    """Read the version from a greeting. A bare "ok" has none, and so is older than any."""
    return tuple(map(int, re.findall(rb"\d{1,9}", greeting)[:3]))


def _process_behind(socket: QLocalSocket) -> int | None:
    """Ask the system for the peer's process id, if it is this user's. None on Windows."""
    if sys.platform not in ("linux", "darwin"):
        return None
    with suppress(OSError), sockets.socket(fileno=os.dup(socket.socketDescriptor())) as own:
        if sys.platform == "darwin":  # where only this user may connect, or send the signal
            return own.getsockopt(*MACOS_PEER_PID)
        facts = own.getsockopt(sockets.SOL_SOCKET, sockets.SO_PEERCRED, struct.calcsize("iII"))
        process, user, _ = struct.unpack("iII", facts)
        return int(process) if user == os.getuid() else None
    return None
