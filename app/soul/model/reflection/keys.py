"""The API key, which lives in an environment variable or the system keyring and never in a file."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

import keyring
from keyring.backend import KeyringBackend
from keyring.errors import PasswordDeleteError

from soul.model.base.messages import SoulError
from soul.model.reflection.endpoint import Endpoint

SERVICE = "soul-memory"

KeySource = Literal["environment", "keyring"]


class Key:
    """The keyring holds one key for each server, so a new endpoint never gets an old one's key."""

    def __init__(self, endpoint: Endpoint, variable: str, environment: Mapping[str, str]) -> None:
        self._account = endpoint.origin
        self._variable = variable
        self._from_environment = environment.get(variable, "").strip()

    def source(self) -> KeySource | None:
        if self._from_environment:
            return "environment"
        return "keyring" if self._stored() else None

    def read(self) -> str:
        """Empty when there is none, which suits most local servers."""
        return _checked(self._from_environment or self._stored())

    def store(self, key: str) -> None:
        if not _checked(key.strip()):
            raise SoulError("The key is empty.")
        ring = _system_keyring()
        if ring is None:
            raise SoulError(
                "There is no system keyring here. Put the key in the variable {variable}.",
                variable=self._variable,
            )
        try:
            ring.set_password(SERVICE, self._account, key.strip())
        except Exception as error:
            raise SoulError("The keyring refused: {cause}", cause=str(error)) from error

    def forget(self) -> None:
        try:
            with suppress(PasswordDeleteError):
                if ring := _system_keyring():
                    ring.delete_password(SERVICE, self._account)
        except Exception as error:
            raise SoulError("The keyring refused: {cause}", cause=str(error)) from error

    def _stored(self) -> str:
        """Read the stored key. A broken keyring must not stop a server that needs none."""
        with suppress(Exception):  # backends are plugins, and raise what they like
            if ring := _system_keyring():
                return ring.get_password(SERVICE, self._account) or ""
        return ""


def _system_keyring() -> KeyringBackend | None:
    """Find a keyring that works. Backends that write plain files, or do nothing, rank below 1."""
    try:
        chosen = keyring.get_keyring()
        rings: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
        return next((ring for ring in rings if ring.priority >= 1), None)
    except Exception:  # the configured backend is missing, or cannot run here
        return None


def _checked(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise SoulError("The key has a line break or another character that no key has.")
    return key
