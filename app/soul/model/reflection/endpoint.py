"""The address of an OpenAI-compatible server, and its key, which is never kept in a file."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

import keyring
from keyring.backend import KeyringBackend
from keyring.errors import PasswordDeleteError
from msgspec import Struct

from soul.model.base.messages import SoulError

CHAT = "/chat/completions"
SERVICE = "soul-memory"


class Endpoint(Struct, frozen=True):
    url: str  # of chat completions
    origin: str  # scheme, host and port
    is_local: bool

    @classmethod
    def of(cls, address: str) -> Self:
        address = address.strip()
        try:
            parts = urlsplit(address)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if valid and parts.username is not None:
            raise SoulError("Take the password out of the endpoint, and store it as the key.")
        if not valid or not (address.isascii() and address.isprintable()) or " " in address:
            raise SoulError(
                "The endpoint {address} is not an address like http://localhost:11434/v1.",
                address=address,
            )
        path = (parts.path.rstrip("/") or "/v1").removesuffix(CHAT) + CHAT
        return cls(
            url=parts._replace(path=path, fragment="").geturl(),
            origin=f"{parts.scheme}://{parts.netloc.lower()}",
            is_local=_is_loopback(parts.hostname or ""),
        )

    @property
    def is_encrypted(self) -> bool:
        return self.origin.startswith("https:")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Key:
    """The API key, which lives in an environment variable or the system keyring.

    The keyring holds one key for each server, so a new endpoint never gets an old one's key.
    """

    def __init__(self, endpoint: Endpoint, variable: str, environment: Mapping[str, str]) -> None:
        self._account = endpoint.origin
        self._variable = variable
        self._from_environment = environment.get(variable, "").strip()

    def read(self) -> str:
        """Read the key. It is empty when there is none, which suits most local servers."""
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
