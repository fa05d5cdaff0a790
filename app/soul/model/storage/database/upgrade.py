"""Step N turns format N-1 into format N."""

from soul.model.storage.database import format_1

MIGRATIONS = (format_1.create,)
