"""One HTTP request that follows no redirect, ends on time, and can be cancelled at once."""

import socket
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from http.client import HTTPConnection, HTTPMessage, HTTPResponse, HTTPSConnection
from urllib.error import URLError
from urllib.request import (
    AbstractHTTPHandler,
    OpenerDirector,
    ProxyHandler,
    Request,
    UnknownHandler,
)

import truststore
from msgspec import Struct

from soul.model.reflection.endpoint import Endpoint
from soul.model.reflection.outcome import CancelledError

LARGEST_BODY = 4_000_000
_GLANCE = 0.05  # seconds between looks at Cancel


class Response(Struct, frozen=True):
    status: int
    headers: HTTPMessage
    body: bytes


def send(
    endpoint: Endpoint,
    body: bytes | None,
    headers: Mapping[str, str],
    timeout: float,
    cancel: threading.Event,
) -> Response:
    """POST `body`, or GET without one. Any status is a response.

    Raises TimeoutError, OSError, HTTPException or CancelledError.
    The request runs on a thread, since a socket's own timeout restarts with every byte.
    """
    line = _Connector()
    # Built by hand, this opener has no redirect handler that could pass the key on.
    opener = OpenerDirector()
    opener.add_handler(line)
    if not endpoint.is_local:
        opener.add_handler(ProxyHandler())
        opener.add_handler(UnknownHandler())  # names a kind of proxy that urllib cannot use
    request = Request(endpoint.url, body, dict(headers))
    result: Future[Response] = Future()

    def run() -> None:
        try:
            with opener.open(request, timeout=timeout) as answer:
                result.set_result(
                    Response(answer.status, answer.headers, answer.read(LARGEST_BODY))
                )
        except URLError as error:
            result.set_exception(error.reason if isinstance(error.reason, OSError) else error)
        except Exception as error:
            result.set_exception(error)

    deadline = time.monotonic() + timeout
    threading.Thread(target=run, name="reflection request", daemon=True).start()
    try:
        while not wait([result], _GLANCE).done:
            if cancel.is_set():
                raise CancelledError
            if time.monotonic() > deadline:
                raise TimeoutError
    finally:
        line.hang_up()
    return result.result()


class _Connector(AbstractHTTPHandler):
    """Opens requests and keeps their socket: hanging up stops a server's generating."""

    def __init__(self) -> None:
        super().__init__()
        self._socket: socket.socket | None = None
        self._hung_up = False

    def http_open(self, request: Request) -> HTTPResponse:
        return self._open(HTTPConnection, request)

    def https_open(self, request: Request) -> HTTPResponse:
        # The system judges the certificate, since a bundled Python knows no authorities.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return self._open(HTTPSConnection, request, context=context)

    http_request = https_request = AbstractHTTPHandler.do_request_

    def hang_up(self) -> None:
        self._hung_up = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _open(
        self, kind: type[HTTPConnection], request: Request, **options: object
    ) -> HTTPResponse:
        line = self

        class AbortableConnection(kind):  # type: ignore[valid-type,misc]
            def connect(self) -> None:
                super().connect()
                line._socket = self.sock
                if line._hung_up:
                    raise ConnectionAbortedError

        return self.do_open(AbortableConnection, request, **options)
