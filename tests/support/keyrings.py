"""A keyring in memory, so that no test reaches the keyring of whoever runs it."""

from contextlib import contextmanager
from unittest.mock import patch

from keyring.errors import PasswordDeleteError


class MemoryKeyring:
    priority = 5

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, account):
        return self.passwords.get((service, account))

    def set_password(self, service, account, password):
        self.passwords[service, account] = password

    def delete_password(self, service, account):
        if self.passwords.pop((service, account), None) is None:
            raise PasswordDeleteError


@contextmanager
def memory_keyring():
    with patch("keyring.get_keyring", return_value=MemoryKeyring()) as getter:
        yield getter.return_value
