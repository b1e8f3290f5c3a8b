"""Bringing a database up to the present format."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.store.statements import lock
from jurybox_runtime.store.tables import metadata

# The latest migration. Alembic is slow to load, so it is loaded only for a database in an older format.
FORMAT = 1
_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    if (stored := _stored_format(connection)) is None:
        metadata.create_all(connection, checkfirst=False)
        _VERSION.create(connection, checkfirst=True)
        connection.execute(_VERSION.insert().values(version_num=str(FORMAT)))
    elif stored < FORMAT:
        run_migrations(connection)


def run_migrations(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    location = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(location).replace("%", "%%"))
    command.upgrade(config, str(FORMAT))


def require_current(connection: Connection) -> None:
    if _stored_format(connection) != FORMAT:
        raise UnavailableError(
            "The database is not migrated, and JURYBOX_MIGRATE is false. Run `jurybox migrate`."
        )


def _stored_format(connection: Connection) -> int | None:
    """None for a new database."""
    if not (inspect(connection).has_table(_VERSION.name) and (stored := connection.scalar(select(_VERSION)))):
        return None
    if stored not in map(str, range(1, FORMAT + 1)):
        raise InputError(
            f"The database was written by a later Jurybox, in format {stored}. Upgrade this one."
        )
    return int(stored)
