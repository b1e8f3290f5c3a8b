"""Transactions on SQLite or PostgreSQL. A query is a plain function of a connection."""

import asyncio
import contextvars
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError, ProgrammingError

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.home import make_home
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.schema import migrate, require_current

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 4
SQLITE_BUSY_SECONDS = 60
CONNECT_SECONDS = 10
DEADLOCK_TRIES = 3
_DEADLOCK_STATE = "40P01"


class _DeadlockError(UnavailableError):
    """PostgreSQL undid this transaction so that another could go on."""


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.home.absolute() / "jurybox.db"))
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(
                drivername="postgresql+psycopg", query={"connect_timeout": str(CONNECT_SECONDS), **url.query}
            )
    except (ArgumentError, ValueError):
        pass
    raise InputError("JURYBOX_DATABASE_URL must be like postgresql://user:password@host/database.")


class Database:
    """Connects and migrates on first use, so a command that is refused leaves nothing behind."""

    def __init__(self, url: URL, *, migrates: bool = True) -> None:
        self._url = url
        self._settle_schema = migrate if migrates else require_current
        self._sqlite = url.get_backend_name() == "sqlite"
        self._engine = create_engine(
            url, pool_size=2 * THREADS, max_overflow=4 * THREADS, hide_parameters=True
        )
        self._readers = ThreadPoolExecutor(THREADS, "read")
        self._writers = ThreadPoolExecutor(1 if self._sqlite else THREADS, "write")
        self._pinger = ThreadPoolExecutor(1, "ping")
        # SQLite's writers would otherwise find each other out by sleeping and retrying.
        self._write_lock: AbstractContextManager[object] = threading.Lock() if self._sqlite else nullcontext()
        self._migration_lock = threading.Lock()
        self._migrated = False
        self._closed = False
        # Each is called when paid work could not be saved, so that no more is paid for.
        self.on_unsaved: list[Callable[[], None]] = []
        if self._sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(
            self._readers, self.reading, lambda connection: query(connection, *args, **kwargs)
        )

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(
            self._writers, self.writing, lambda connection: query(connection, *args, **kwargs)
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For long work that has a thread of its own."""
        with self._reading_nothing() if self.is_blank else self._reading() as connection:
            yield connection

    @contextmanager
    def _reading_nothing(self) -> Iterator[Connection]:
        """Empty tables in memory, so that a command that only reads leaves no folder behind."""
        with create_engine("sqlite://", poolclass=NullPool).begin() as connection:
            self._settle_schema(connection)
            yield connection

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._outages():
            self._migrate()
            with self._transaction("BEGIN") as connection:
                yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._outages():
            self._migrate()
            with self._write_lock, self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection

    async def ping(self) -> None:
        """On a thread of its own, so that a busy database does not look like one that is down."""
        await self._run(
            self._pinger, self._reading, lambda connection: connection.exec_driver_sql("SELECT 1").scalar()
        )

    @property
    def is_blank(self) -> bool:
        """Whether the embedded database has yet to be made, so that there is nothing to read."""
        return self._sqlite and not self._migrated and not Path(self._url.database or "").exists()

    @property
    def is_embedded(self) -> bool:
        return self._sqlite

    def close(self) -> None:
        """Long work that still has a thread ends at its next transaction, so that the process can exit."""
        self._readers.shutdown()
        self._writers.shutdown()
        self._pinger.shutdown()
        self._closed = True
        self._engine.dispose()

    async def _run(
        self,
        threads: ThreadPoolExecutor,
        transaction: Callable[[], AbstractContextManager[Connection]],
        query: Callable[[Connection], T],
    ) -> T:
        # A loop, since a function that names itself would hold its rows until the next garbage collection.
        def run() -> T:
            for _ in range(DEADLOCK_TRIES - 1):
                with suppress(_DeadlockError), transaction() as connection:
                    return query(connection)
            with transaction() as connection:
                return query(connection)

        return await asyncio.get_running_loop().run_in_executor(threads, contextvars.copy_context().run, run)

    @contextmanager
    def _transaction(self, sqlite_begin: str) -> Iterator[Connection]:
        if self._closed:
            raise UnavailableError("This process is stopping.")
        with self._engine.begin() as connection:
            if self._sqlite:
                connection.exec_driver_sql(sqlite_begin)
            yield connection

    def _migrate(self) -> None:
        with self._migration_lock:
            if self._migrated:
                return
            if self._sqlite:
                make_home(Path(self._url.database or "").parent)
            with self._transaction("BEGIN IMMEDIATE") as connection:
                self._settle_schema(connection)
            self._migrated = True

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            damaged = type(error.orig) is sqlite3.DatabaseError
            connecting = error.statement is None and isinstance(error, ProgrammingError)
            if not (damaged or connecting or isinstance(error, OperationalError | InterfaceError)):
                raise
            cause = str(error.orig).strip().splitlines()[0]
            if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_IOERR"):
                cause += ". Its disk may be full."
            place = self._url.database if self._sqlite else "at JURYBOX_DATABASE_URL"
            kind = (
                _DeadlockError if getattr(error.orig, "sqlstate", "") == _DEADLOCK_STATE else UnavailableError
            )
            raise kind(f"Cannot use the database {place}: {cause}") from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun explicitly
    connection.execute(f"PRAGMA busy_timeout = {SQLITE_BUSY_SECONDS * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
