"""Tells whether a server cut a request to fit its model's context, which none of them reports."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from msgspec import Struct

from soul.model.agents.formats.jsonc import dig, listed
from soul.model.base.text import estimate_tokens
from soul.model.reflection.replies import parse_json

SMALLEST_CONTEXT = 1_000  # tokens; a server that reports fewer has not counted its cache
ADVISED_CONTEXT = 12_000
ESTIMATE_MARGIN = 1.25
# Each of these costs a token or more: a word, or two Chinese or Japanese characters.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u3040-\u30ff\u3400-\u9fff]+")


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
        said = "\n".join(_contents(request))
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
        """Whether the reply is well short of its limit. One that was cut had no room, then."""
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


def _contents(request: dict[str, Any]) -> Iterator[str]:
    return (str(message.get("content") or "") for message in request["messages"])
