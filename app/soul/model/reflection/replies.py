"""Reads a chat completion, allowing for the ways in which servers differ."""

import json
import re
from typing import Any

from msgspec import Struct

from soul.model.base.text import estimate_tokens

MOST_CALLS = 20

ChatMessage = dict[str, Any]


class ModelCall(Struct, frozen=True):
    id: str
    name: str
    arguments: dict[str, Any] | None  # None when they are not a JSON object
    extra: Any = None  # Gemini's thought signature, which it wants back


class Reply(Struct, frozen=True):
    text: str
    calls: tuple[ModelCall, ...]
    tokens: int  # of the request and the reply together
    is_cut_short: bool
    reasoning: Any = None  # DeepSeek wants it back

    def as_message(self) -> ChatMessage:
        """Write the reply for the next request, with broken arguments as an empty object."""
        message: ChatMessage = {"role": "assistant", "content": self.text or "(no text)"}
        if self.calls:
            message["content"] = self.text
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": json.dumps(call.arguments or {})},
                }
                | ({"extra_content": call.extra} if call.extra else {})
                for call in self.calls
            ]
        return message | ({} if self.reasoning is None else {"reasoning_content": self.reasoning})


def read_reply(body: bytes, request: str) -> Reply | None:
    """Parse a chat completion. None when the body is not one."""
    match parse_json(body.decode("utf-8", "replace")):
        case {"choices": [{"message": dict(message)} as choice, *_]} as completion:
            listed = message.get("tool_calls")
            calls = enumerate(listed[:MOST_CALLS] if isinstance(listed, list) else [])
            return Reply(
                text=_text(message.get("content")),
                calls=tuple(_call(call, f"{len(request):07}{at:02}") for at, call in calls),
                tokens=_tokens(completion) or estimate_tokens(request + json.dumps(message)),
                is_cut_short=choice.get("finish_reason") == "length",
                reasoning=message.get("reasoning_content"),
            )
    return None


def parse_json(text: str) -> Any:
    """Parse JSON, or give None. Lone surrogates, which SQLite refuses, are replaced."""
    try:
        return json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _text(content: object) -> str:
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    if not isinstance(content, str):
        return ""
    return re.sub(r"(?s)\A\s*<think>.*?(?:</think>|\Z)", "", content).strip()


def _call(call: object, spare_id: str) -> ModelCall:
    match call:
        case {"function": {"name": str(name), **function}, **rest}:
            arguments = function.get("arguments") or {}
            if isinstance(arguments, str):
                arguments = parse_json(arguments)
            readable = arguments if isinstance(arguments, dict) else None
            known_as = str(rest.get("id") or spare_id)
            return ModelCall(known_as, name or "unnamed", readable, rest.get("extra_content"))
    return ModelCall(spare_id, "unnamed", None)


def _tokens(completion: object) -> int:
    match completion:
        case {"usage": {"total_tokens": int(total)}}:
            return max(total, 0)
    return 0
