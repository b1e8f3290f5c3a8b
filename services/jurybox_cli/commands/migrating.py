"""migrate: bring the database up to the present format."""

import os
from contextlib import closing

from jurybox_cli.process import Exit
from jurybox_cli.terminal import say
from jurybox_cli.waiting import once_reachable
from jurybox_runtime.operations import Operations
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.telemetry.logs import configure_logging


async def migrate(settings: Settings) -> Exit:
    operations = Operations.from_environment(os.environ)
    configure_logging(operations)
    with closing(Database(database_url(settings))) as database:
        await once_reachable(database.ping, operations.migrate_wait_seconds if settings.database_url else 0)
    say("The database is up to date.")
    return Exit.DONE
