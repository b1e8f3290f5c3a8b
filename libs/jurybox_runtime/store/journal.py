"""Group commits: whatever callers want saved while one commit runs goes into the next."""

import asyncio
import math
import secrets
import time
from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import Connection, delete

from jurybox.errors import UnavailableError
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.statements import Values, insert_or_replace
from jurybox_runtime.store.tables.runtime import journals

# Writes rows of one kind. It is the same object from call to call, so that they can be grouped.
Writer = Callable[[Connection, list[Values]], None]
Entry = tuple[Writer, Values]
_Saving = tuple[list[Entry], asyncio.Future[None]]

# A paid reply is worth holding through a restart or a failover of PostgreSQL.
PATIENCE_SECONDS = 60
RETRY_SECONDS = 0.5
REMEMBERED_SECONDS = 24 * 3600


class Journal:
    def __init__(self, database: Database, on_saved: Callable[[list[Entry]], None] | None = None) -> None:
        self._database = database
        self._on_saved = on_saved
        self._id = secrets.token_hex(8)
        self._commit_time = 0.0
        self._waiting: list[_Saving] = []
        # Patience is counted for the outage, and not anew for each group that meets it.
        self._failing_since: float | None = None
        self._committer: asyncio.Task[None] | None = None

    def save(self, entries: list[Entry]) -> asyncio.Future[None]:
        """Done once the entries are committed, all together."""
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((entries, saved))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_all())
        return saved

    async def _commit_all(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            await self._settle(group)

    async def _settle(self, group: list[_Saving]) -> None:
        entries = [entry for its_entries, _ in group for entry in its_entries]
        failure: Exception | None = None
        try:
            await self._commit(entries)
        except UnavailableError as error:
            failure = error
            for stop_paying in self._database.on_unsaved:
                stop_paying()
        except Exception as error:
            if len(group) > 1:  # a row that can never be written must not take others with it
                for saving in group:
                    await self._settle([saving])
                return
            failure = error
        for _, saved in group:
            if not saved.cancelled():
                saved.set_exception(failure) if failure else saved.set_result(None)
        if self._on_saved and not failure:
            self._on_saved(entries)

    async def _commit(self, entries: list[Entry]) -> None:
        if self._database.is_embedded:
            return await self._database.write(write_entries, entries)
        is_first = not self._commit_time
        self._commit_time = max(time.time(), math.nextafter(self._commit_time, math.inf))
        while True:
            try:
                await self._database.write(self._write_once, entries, is_first)
            except UnavailableError:
                self._failing_since = self._failing_since or time.monotonic()
                if time.monotonic() - self._failing_since > PATIENCE_SECONDS:
                    raise
                await asyncio.sleep(RETRY_SECONDS)
            else:
                self._failing_since = None
                return None

    def _write_once(self, connection: Connection, entries: list[Entry], is_first: bool) -> None:
        """An earlier try may have been committed although its answer was lost, and spending adds up."""
        if is_first:
            forgotten = journals.c.commit_time < self._commit_time - REMEMBERED_SECONDS
            connection.execute(delete(journals).where(forgotten))
        noted = connection.execute(
            insert_or_replace(connection, journals, newer="commit_time"),
            {"project": "", "id": self._id, "commit_time": self._commit_time},
            execution_options={"preserve_rowcount": True},
        )
        if noted.rowcount:
            write_entries(connection, entries)


def write_entries(connection: Connection, entries: list[Entry]) -> None:
    groups: dict[Writer, list[Values]] = defaultdict(list)
    for writer, values in entries:
        groups[writer].append(values)
    # Every process takes its tables in one order, so that two commits cannot deadlock.
    for writer in sorted(groups, key=lambda writer: writer.__name__):
        writer(connection, groups[writer])
