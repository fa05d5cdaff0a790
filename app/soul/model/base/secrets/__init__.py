"""Find and mask credentials in text, by a name, a login, a known shape or randomness."""

from collections.abc import Container, Iterable
from typing import Any

from soul.model.base.messages import Message
from soul.model.base.secrets import logins, names, shapes
from soul.model.base.secrets.evidence import MASK, Sighting
from soul.model.base.secrets.values import is_blank, is_sample

# Raise it when masking learns to find more: all that is stored is then masked again.
MASKING_VERSION = 3
ROUNDS = 3  # a masked value can bring the next one within reach of a name
SECRET_MESSAGES = {
    "private-key": Message("This looks like a private key, and every agent is given it."),
    "api-key": Message("This looks like an API key, and every agent is given it."),
    "token": Message("This looks like an access token, and every agent is given it."),
    "password": Message("This looks like a password, and every agent is given it."),
}


def find_secrets(text: str) -> list[Sighting]:
    """Find the secrets that are worth an alarm, in order. A span is the value alone."""
    return _merged(
        seen
        for seen in _sightings(text)
        if seen.is_sure
        and (seen.kind == "private-key" or not is_sample(text[seen.start : seen.end]))
    )


def secret_warning(text: str) -> Message | None:
    return next((SECRET_MESSAGES[secret.kind] for secret in find_secrets(text)), None)


def mask_secrets(text: str) -> str:
    """Mask text that Soul stores or passes on, doubtful values included."""
    for _ in range(ROUNDS):
        if not (seen := _sightings(text)):
            break
        text = _without(text, _merged(seen))
    return text


def mask_found(text: str) -> str:
    """Mask only what `find_secrets` shows, for a person's own file."""
    return _without(text, find_secrets(text))


def mask_json(value: Any, keeping: Container[str] = ()) -> Any:
    """Masks each string by itself, except under the keys in `keeping`."""
    if isinstance(value, dict):
        return {k: item if k in keeping else mask_json(item, keeping) for k, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(mask_json(item, keeping) for item in value)
    return mask_secrets(value) if isinstance(value, str) else value


def _sightings(text: str) -> list[Sighting]:
    # Every log passes through here, so patterns run only where a plain search finds a cue.
    lowered = text.replace("İ", "I").lower()  # the one letter that would grow, and shift offsets
    found = [*shapes.find(text), *logins.find(text, lowered), *names.find(text, lowered)]
    found += () if text.isascii() else shapes.after_labels(text)
    return found and [seen for seen in found if not is_blank(text[seen.start : seen.end])]


def _merged(sightings: Iterable[Sighting]) -> list[Sighting]:
    found: list[Sighting] = []
    for seen in sorted(sightings):
        if found and seen.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, seen.end))
        else:
            found.append(seen)
    return found


def _without(text: str, secrets: list[Sighting]) -> str:
    pieces, position = [], 0
    for secret in secrets:
        pieces += [text[position : secret.start], MASK]
        position = secret.end
    return "".join([*pieces, text[position:]])
