"""Keeps the window, the commands and the agents on the same folders, however each was started."""

import time
from contextlib import suppress

from soul.model.agents.homes import Homes
from soul.model.base.locations import Locations
from soul.model.base.messages import Message, SoulError
from soul.model.base.own_folders import settings_and_data
from soul.model.storage.storage import Storage


def settle_in(locations: Locations) -> Locations:
    """Remember the folders that this process's variables name, and recall those that it lacks."""
    storage = Storage(locations, time.time)
    homes = Homes(storage)
    with suppress(SoulError, OSError):  # on a read-only disk, the next start does it
        for folder in (*settings_and_data(), locations.memory_places):
            folder.note()
        homes.remember_shown()
    return homes.preferred()


def tell_of_two_databases(storage: Storage) -> None:
    data, told = settings_and_data()[1], storage.locations.data / "told-of-another"
    if data.is_split and not told.exists():
        note = Message(
            "Soul has another database in {path}, which it uses when XDG_DATA_HOME is not set. "
            "To have one, export that history, import it here, and delete that folder's soul.db.",
            path=data.usual,
        )
        storage.notices.post("two-databases", note)
        with suppress(OSError):
            told.touch()
