"""The address of an OpenAI-compatible server."""

from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from msgspec import Struct

from soul.model.base.messages import SoulError

CHAT = "/chat/completions"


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
