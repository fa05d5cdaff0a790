"""Asks the model, tries again where that may help, and words every failure."""

import json
import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from soul import __version__
from soul.model.agents.formats.jsonc import dig, listed
from soul.model.base.messages import Message, SoulError
from soul.model.base.secrets import mask_secrets
from soul.model.base.secrets.evidence import MASK
from soul.model.base.text import estimate_tokens
from soul.model.reflection.endpoint import CHAT, Endpoint
from soul.model.reflection.outcome import CancelledError
from soul.model.reflection.replies import ChatMessage, Reply, parse_json, read_reply
from soul.model.reflection.transport import Response, send
from soul.model.storage.settings import ReflectionSettings

SMALLEST_CONTEXT = 1_000  # tokens; a server that reports fewer has not counted its cache
ADVISED_CONTEXT = 12_000
ESTIMATE_MARGIN = 1.25
# Each of these costs a token or more: a word, or two Chinese or Japanese characters.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 60.0
LONGEST_TIMEOUT = 86_400.0
ROOM_TO_REASON = 14_000  # tokens, added once a model has used up a reply on reasoning

_TOO_LONG = re.compile(rb"exceed_context_size_error|context_length_exceeded|maximum context length")
_NO_TOOLS = re.compile(
    r"(?i)(not support|unsupported|unrecognized|unknown).{0,40}(tool|function)"
    r"|(tool|function).{0,60}(not support|unsupported|not enabled|requires)"
)


class Usage(Struct, frozen=True):
    """The size of one request in tokens, by Soul's count and by the server's."""

    at_least: int
    at_most: int
    read: int  # 0 where the server does not say
    written: int
    is_ollama: bool

    @classmethod
    def of(cls, request: dict[str, Any], body: bytes) -> Self:
        completion = parse_json(body.decode("utf-8", "replace"))
        counts = (dig(completion, "usage", key) for key in ("prompt_tokens", "completion_tokens"))
        read, written = (count if isinstance(count, int) else 0 for count in counts)
        said = "\n".join(str(message.get("content") or "") for message in request["messages"])
        tools = json.dumps(request.get("tools", ""))
        return cls(
            at_least=len(_WORD.findall(said)),
            at_most=round(estimate_tokens(said + tools) * ESTIMATE_MARGIN),
            read=read,
            written=written,
            is_ollama=dig(completion, "system_fingerprint") == "fp_ollama",
        )

    def overran(self, context: int | None) -> bool:
        """Whether the model read less than it was sent, or its known `context` may have filled."""
        if context and max(self.read, self.at_most) + self.written >= context:
            return True
        return SMALLEST_CONTEXT <= self.read < self.at_least

    def stopped_before(self, allowed: int) -> bool:
        """Whether the reply is well short of its limit, so that a cut one ran out of room."""
        return self.read >= SMALLEST_CONTEXT and 0 < self.written < allowed * 0.9

    def context_to_advise(self, allowed: int) -> int:
        return max(ADVISED_CONTEXT, round(max(self.read, self.at_most) + allowed + 500, -3))


def ollama_context(body: bytes, model: str) -> int | None:
    """Read a model's context size from Ollama's list of running models."""
    for running in listed(dig(parse_json(body.decode("utf-8", "replace")), "models")):
        is_it = str(dig(running, "name")).lower() in (model.lower(), f"{model.lower()}:latest")
        if is_it and isinstance(size := dig(running, "context_length"), int):
            return size
    return None


class ContextError(SoulError):
    """The request did not fit the model's context."""


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: Message, pause: float | None = None) -> None:
        self.cause = cause
        self.pause = pause


@dataclass(eq=False)
class Client:
    _settings: ReflectionSettings
    _key: str
    _cancel: threading.Event
    _is_agreed: Callable[[], bool]

    def __post_init__(self) -> None:
        self._endpoint = Endpoint.of(self._settings.endpoint)
        self._limit_name = "max_tokens"
        self._options: dict[str, str] = {}
        self._room_to_reason = 0

    def ask(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[dict[str, Any]],
        most_tokens: int,
        on_pause: Callable[[Message], None],
        before_each_try: Callable[[], None] = lambda: None,
    ) -> Reply:
        request: dict[str, Any] = {"model": self._settings.model, "messages": messages}
        request |= {"tools": tools} if tools else {}
        retries = 0
        while True:
            before_each_try()
            try:
                return self._try(request, most_tokens)
            except _PassingError as failure:
                pause = self._pause_after(failure, retries)
                on_pause(Message("{cause} Trying again.", cause=failure.cause))
                self._cancel.wait(pause)
                retries += 1

    def _pause_after(self, failure: _PassingError, retries: int) -> float:
        cause, pause = failure.cause, failure.pause
        if pause and (pause > LONGEST_PAUSE or retries >= self._settings.retries):
            raise SoulError("{cause} Try again in {seconds} s.", cause=cause, seconds=round(pause))
        if retries >= self._settings.retries:
            raise SoulError("{cause} Tries: {tries}.", cause=cause, tries=retries + 1)
        return min(FIRST_PAUSE * 2 ** min(retries, 10), LONGEST_PAUSE) if pause is None else pause

    def _try(self, request: dict[str, Any], most_tokens: int) -> Reply:
        if self._cancel.is_set() or not self._is_agreed():
            raise CancelledError
        limit = {self._limit_name: most_tokens + self._room_to_reason}
        text = json.dumps(request | self._options | limit, ensure_ascii=False)
        response = self._send(self._endpoint, text.encode(errors="replace"))
        if response.status == 200 and (reply := read_reply(response.body, text)):
            self._require_room(Usage.of(request, response.body), reply, limit[self._limit_name])
            if reply.text or reply.calls or not reply.is_cut_short:
                return reply
            if self._room_to_reason:
                raise SoulError(
                    "{model} spent {tokens} tokens on reasoning and gave no answer.",
                    model=self._settings.model,
                    tokens=most_tokens + self._room_to_reason,
                )
            self._room_to_reason = ROOM_TO_REASON
            second = self._try(request, most_tokens)
            return replace(second, tokens=reply.tokens + second.tokens)
        if not self._options and b"reasoning_effort" in response.body:
            self._options = {"reasoning_effort": "none"}  # some take tools only without reasoning
            return self._try(request, most_tokens)
        if self._limit_name == "max_tokens" and b"max_completion_tokens" in response.body:
            self._limit_name = "max_completion_tokens"  # some hosted models accept only this name
            return self._try(request, most_tokens)
        raise self._refusal(response)

    def _require_room(self, usage: Usage, reply: Reply, allowed: int) -> None:
        """Refuse a reply to a request that overran the model's context; servers cut it silently."""
        context = None
        if usage.is_ollama:
            listing = self._endpoint.url.partition(CHAT)[0].removesuffix("/v1") + "/api/ps"
            running = self._send(replace(self._endpoint, url=listing), None)
            context = ollama_context(running.body, self._settings.model)
        if usage.overran(context) or (reply.is_cut_short and usage.stopped_before(allowed)):
            raise ContextError(
                "The context of {model} is too small for this request, so Soul did not use its "
                "answer. Give it {tokens} tokens or more; in Ollama, set OLLAMA_CONTEXT_LENGTH.",
                model=self._settings.model,
                tokens=usage.context_to_advise(allowed),
            )

    def _send(self, endpoint: Endpoint, body: bytes | None) -> Response:
        server = self._endpoint.origin
        timeout = min(self._settings.request_timeout, LONGEST_TIMEOUT)
        headers = {"Content-Type": "application/json", "User-Agent": f"soul/{__version__}"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            return send(endpoint, body, headers, timeout, self._cancel)
        except TimeoutError as error:
            late = Message(
                "{server} did not answer within {seconds} s.", server=server, seconds=f"{timeout:g}"
            )
            raise _PassingError(late) from error
        except ConnectionRefusedError as error:
            raise SoulError("Nothing answers at {server}. Is it running?", server=server) from error
        except (ConnectionError, HTTPException) as error:
            broken = Message("The connection to {server} broke.", server=server)
            raise _PassingError(broken) from error
        except (OSError, UnicodeError) as error:
            raise SoulError(
                "Cannot reach {server}: {cause}", server=server, cause=str(error)
            ) from error

    def _refusal(self, response: Response) -> Exception:
        server, status, said = self._endpoint.origin, response.status, self._reason(response.body)
        if 300 <= status < 400:
            return SoulError(
                "{server} redirects to {target}. Soul follows no redirect; change the endpoint.",
                server=server,
                target=self._tidy(response.headers.get("Location", "?")),
            )
        if status in (401, 403) and self._key:
            return SoulError("{server} refused the key: {said}", server=server, said=said)
        if status in (401, 403):
            return SoulError(
                "{server} wants a key. Store one, or put it in the variable {variable}.",
                server=server,
                variable=self._settings.key_variable,
            )
        if _TOO_LONG.search(response.body[:2000]):
            return ContextError(
                "{server} has no room for this request: {said}", server=server, said=said
            )
        if status == 429:
            limited = Message("{server} is limiting requests ({said}).", server=server, said=said)
            return _PassingError(limited, _retry_after(response))
        if _NO_TOOLS.search(said):
            return SoulError(
                "{model} cannot call tools on this server, and reflection needs them: {said}",
                model=self._settings.model,
                said=said,
            )
        if status == 200:
            return SoulError(
                "{server} did not answer with a chat completion: {said}", server=server, said=said
            )
        cause = Message(
            "{server} answered {status} ({said}).", server=server, status=status, said=said
        )
        if status == 408 or status >= 500:
            return _PassingError(cause, _retry_after(response))
        return SoulError("{cause} Check the endpoint and the model's name.", cause=cause)

    def _reason(self, body: bytes) -> str:
        text = body.decode("utf-8", "replace")
        match parse_json(text):
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"detail": str(said)}:
                return self._tidy(said)
        return self._tidy(text) or "…"

    def _tidy(self, said: str) -> str:
        # Servers like to repeat the key that they refuse.
        said = said.replace(self._key, MASK) if self._key else said
        return " ".join(mask_secrets(said[:2000]).split())[:200].rstrip(".")


def _retry_after(response: Response) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    try:
        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
