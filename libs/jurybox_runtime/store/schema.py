"""Bringing a database up to the present format."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection

from jurybox.errors import InputError
from jurybox_runtime.store.statements import lock


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: Connection) -> None:
    lock(connection, "migrations")
    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise InputError(
            f"The database was written by a later Jurybox. Upgrade this one. ({error})"
        ) from None
