"""Bringing a database up to the present format."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.store.statements import lock

# The latest migration. Every command checks it, and most can then do without loading Alembic.
FORMAT = 1


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    if not _is_current(connection):
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        location = Path(__file__).with_name("migrations")
        config.set_main_option("script_location", str(location).replace("%", "%%"))
        command.upgrade(config, str(FORMAT))


def require_current(connection: Connection) -> None:
    if not _is_current(connection):
        raise UnavailableError(
            "The database is not migrated, and JURYBOX_MIGRATE is false. Run `jurybox migrate`."
        )


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if stored and stored not in map(str, range(1, FORMAT + 1)):
        raise InputError(
            f"The database was written by a later Jurybox, in format {stored}. Upgrade this one."
        )
    return bool(stored == str(FORMAT))
