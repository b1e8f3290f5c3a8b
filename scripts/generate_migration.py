"""Print the operations that would bring the migrations up to the tables, for a new migration file."""

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from jurybox_runtime.store.schema import run_migrations
from jurybox_runtime.store.tables import metadata

with create_engine("sqlite://").begin() as connection:
    run_migrations(connection)
    print(
        render_python_code(produce_migrations(MigrationContext.configure(connection), metadata).upgrade_ops)
    )
