"""Bringing a database up to the present format."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from jurybox.errors import InputError, UnavailableError
from jurybox_runtime.store.statements import lock


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    if not _is_current(connection):
        command.upgrade(alembic_config(connection), "head")


def require_current(connection: Connection) -> None:
    if not _is_current(connection):
        raise UnavailableError(
            "The database is not migrated, and JURYBOX_MIGRATE is false. Run `jurybox migrate`."
        )


def _is_current(connection: Connection) -> bool:
    stored = MigrationContext.configure(connection).get_current_revision()
    known = [
        script.revision for script in ScriptDirectory.from_config(alembic_config(connection)).walk_revisions()
    ]
    if stored and stored not in known:
        raise InputError(
            f"The database was written by a later Jurybox, in format {stored}. Upgrade this one."
        )
    return stored == known[0]
