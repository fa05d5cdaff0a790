"""Gemini CLI's side of the hooks."""

from collections.abc import Iterable

from soul.model.agents.wiring.hooks import Hooks, Payload, text_of


class GeminiHooks(Hooks):
    """Text given at session start is lost on resuming, so the hook runs before each prompt."""

    COMPACTION_MARK = b'"removeIds":'

    def continued_session(self, payload: Payload) -> str | None:
        is_continued = b'"type":"gemini"' in self.transcript(payload)
        return text_of(payload, "session_id") or None if is_continued else None

    def already_given(self, payload: Payload, texts: Iterable[str]) -> set[str]:
        """By tag alone: recent turns change with every prompt, and would pile up."""
        context = self.live_transcript(payload)
        return {text for text in texts if _logged_tag(text) in context}

    def deny(self, reason: str) -> Payload:
        return {"decision": "deny", "reason": reason}


def _logged_tag(section: str) -> bytes:
    """Gemini CLI escapes the angle brackets in what a hook gives it."""
    tag = section.partition("\n")[0]
    return f"&lt;{tag.strip('<>')}&gt;\\n".encode()


HOOKS = GeminiHooks
