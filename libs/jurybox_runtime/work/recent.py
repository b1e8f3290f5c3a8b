"""What a service prepares once for a revision, kept for the few that it is working on."""

from collections.abc import Callable
from typing import Generic, TypeVar

from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import Revision, read_revision
from jurybox_runtime.store.statements import RevisionKey

T = TypeVar("T")
KEPT = 32


class RecentRevisions(Generic[T]):
    def __init__(self, database: Database, prepare: Callable[[Revision], T]) -> None:
        self._database = database
        self._prepare = prepare
        self._prepared: dict[RevisionKey, T] = {}

    async def get(self, key: RevisionKey) -> T:
        if key not in self._prepared:
            revision = await self._database.read(read_revision, key)
            if key not in self._prepared:
                self._prepared[key] = self._prepare(revision)
        prepared = self._prepared[key] = self._prepared.pop(key)
        if len(self._prepared) > KEPT:
            del self._prepared[next(iter(self._prepared))]
        return prepared
