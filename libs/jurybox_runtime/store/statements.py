"""The few statements that SQLite and PostgreSQL spell differently, and the keys that scope every query."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Connection, Executable, Insert, Table, and_, func, select
from sqlalchemy.dialects import sqlite

from jurybox.batches import in_pages

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

Values = Mapping[str, Any]
ROWS_PER_STATEMENT = 1000


@dataclass(frozen=True)
class RunKey:
    project: str
    run: str

    def owns(self, table: Table) -> ColumnElement[bool]:
        return _owned_by(self, table)

    def at(self, revision: int) -> "RevisionKey":
        return RevisionKey(self.project, self.run, revision)


@dataclass(frozen=True)
class RevisionKey:
    project: str
    run: str
    revision: int

    def owns(self, table: Table) -> ColumnElement[bool]:
        return _owned_by(self, table)

    @property
    def of_run(self) -> RunKey:
        return RunKey(self.project, self.run)


def columns_of(key: RunKey | RevisionKey) -> dict[str, Any]:
    return dict(vars(key))


# Nearly every query has one, and building it was a tenth of a small run's time.
@lru_cache(maxsize=256)
def _owned_by(key: RunKey | RevisionKey, table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == value for name, value in columns_of(key).items()))


def same_key(table: Table, other: Table) -> ColumnElement[bool]:
    """Joins a table, by its whole key, to another that has columns of the same names."""
    return and_(*(column == other.c[column.name] for column in table.primary_key))


def upsert(dialect: str, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that can say what happens when the row exists."""
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # slow to load

    return postgresql.insert(table)


def insert_missing(connection: Connection, table: Table) -> Executable:
    return _insert_missing(connection.dialect.name, table)


def insert_or_replace(connection: Connection, table: Table, *, newer: str | None = None) -> Executable:
    """With `newer`, a row is replaced only by one that has a greater value in that column."""
    return _insert_or_replace(connection.dialect.name, table, newer)


# Building these takes longer than running them on a group of rows.
@cache
def _insert_missing(dialect: str, table: Table) -> Executable:
    return upsert(dialect, table).on_conflict_do_nothing()


@cache
def _insert_or_replace(dialect: str, table: Table, newer: str | None) -> Executable:
    statement = upsert(dialect, table)
    return statement.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={column.name: statement.excluded[column.name] for column in table.c if not column.primary_key},
        where=table.c[newer] < statement.excluded[newer] if newer else None,
    )


def execute_all(connection: Connection, statement: Executable, rows: Iterable[Values]) -> None:
    """The rows all have the same keys."""
    for page in in_pages(rows, ROWS_PER_STATEMENT):
        if connection.dialect.name == "sqlite" and isinstance(statement, Insert):
            # As one statement. The driver would give up the interpreter for each row, and queue for it.
            start, one_row, end, names = _sqlite_insert(statement, tuple(page[0]))
            values = tuple([row[name] for row in page for name in names])
            connection.exec_driver_sql(f"{start}{','.join([one_row] * len(page))}{end}", values)
        else:
            connection.execute(statement, page)


@lru_cache(maxsize=64)
def _sqlite_insert(statement: Insert, keys: tuple[str, ...]) -> tuple[str, str, str, list[str]]:
    """The SQL before, of and after a row's values, and the order of those values."""
    compiled = statement.compile(dialect=sqlite.dialect(), column_keys=keys)
    names = compiled.positiontup or []
    return *str(compiled).partition(f"({', '.join('?' * len(names))})"), names


def lock(connection: Connection, *name: str) -> None:
    """Hold a name until the transaction ends. SQLite has one writer at a time as it is."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("/".join(name), 0))))
