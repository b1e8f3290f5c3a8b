"""Group commits: whatever callers want saved while one commit runs goes into the next."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import Connection

from jurybox.errors import UnavailableError
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.statements import Values

# Writes rows of one kind. It is the same object from call to call, so that they can be grouped.
Writer = Callable[[Connection, list[Values]], None]
Entry = tuple[Writer, Values]

# A paid reply is worth holding through a restart of the database.
RETRY_SECONDS = (0.5, 1, 2, 4, 8)


class Journal:
    def __init__(self, database: Database, on_saved: Callable[[list[Entry]], None] | None = None) -> None:
        self._database = database
        self._on_saved = on_saved
        self._entries: list[Entry] = []
        self._waiting: list[asyncio.Future[None]] = []
        self._committer: asyncio.Task[None] | None = None

    def save(self, entries: list[Entry]) -> asyncio.Future[None]:
        """Done once the entries are committed, all together."""
        saved = asyncio.get_running_loop().create_future()
        self._entries += entries
        self._waiting.append(saved)
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_all())
        return saved

    async def _commit_all(self) -> None:
        while self._waiting:
            entries, waiting = self._entries, self._waiting
            self._entries, self._waiting = [], []
            failure: Exception | None = None
            try:
                await self._commit(entries)
                if self._on_saved:
                    self._on_saved(entries)
            except Exception as error:
                failure = error
            for saved in waiting:
                if not saved.cancelled():
                    saved.set_exception(failure) if failure else saved.set_result(None)

    async def _commit(self, entries: list[Entry]) -> None:
        for seconds in RETRY_SECONDS:
            try:
                return await self._database.write(write_entries, entries)
            except UnavailableError:
                await asyncio.sleep(seconds)
        return await self._database.write(write_entries, entries)


def write_entries(connection: Connection, entries: list[Entry]) -> None:
    groups: dict[Writer, list[Values]] = defaultdict(list)
    for writer, values in entries:
        groups[writer].append(values)
    # Every process takes its tables in one order, so that two commits cannot deadlock.
    for writer in sorted(groups, key=lambda writer: writer.__name__):
        writer(connection, groups[writer])
