from unittest.mock import patch

import keyring.core
import pytest

from soul.model.base.messages import SoulError
from soul.model.reflection.endpoint import Endpoint, Key
from tests.support.model_server import finishes, thinks


def key_for(address="https://one.example/v1", **environment):
    return Key(Endpoint.of(address), "SOUL_API_KEY", environment)


def test_a_stored_key_is_sent_and_lies_in_no_file(reflection, server, home):
    reflection.key.store(" my-own-key\n")
    server.script(thinks(), finishes())
    reflection.run("", None)
    assert server.requests[0].headers["Authorization"] == "Bearer my-own-key"
    assert not [f for f in home.rglob("*") if f.is_file() and b"my-own-key" in f.read_bytes()]


def test_a_key_is_kept_for_its_own_server_only():
    key_for().store("first")
    assert key_for("https://one.example/other").read() == "first"
    assert key_for("https://two.example/v1").read() == ""
    assert key_for("http://one.example/v1").read() == ""


def test_the_variable_comes_before_the_keyring():
    key_for().store("stored")
    key = key_for(SOUL_API_KEY="given")
    assert key.read() == "given"


def test_forgetting_twice_is_fine():
    key_for().store("stored")
    key_for().forget()
    key_for().forget()
    assert key_for().read() == ""


def test_a_keyring_that_is_only_a_file_is_not_used(ring):
    ring.priority = 0.5
    with pytest.raises(SoulError, match="SOUL_API_KEY"):
        key_for().store("stored")
    assert ring.passwords == {}


def test_a_key_that_cannot_be_a_header_is_refused():
    with pytest.raises(SoulError, match="line break"):
        key_for(SOUL_API_KEY="one\ntwo").read()


@pytest.mark.parametrize("backend", ["no.such.Keyring", "keyring.backends.null.Missing", "x"])
def test_a_missing_backend_is_no_keyring(backend, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", backend)
    with patch("keyring.get_keyring", keyring.core.load_env):
        assert (key_for().read(), key_for().forget()) == ("", None)
        with pytest.raises(SoulError, match="no system keyring"):
            key_for().store("a-key")


def test_a_backend_that_breaks_is_an_error_only_when_storing(ring):
    ring.passwords = None
    assert key_for().read() == ""
    with pytest.raises(SoulError, match="keyring refused"):
        key_for().store("a-key")
