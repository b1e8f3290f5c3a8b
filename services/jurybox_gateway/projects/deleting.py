"""Deleting runs and projects. Each is first put out of reach, and its rows then go a page at a time."""

from collections import defaultdict

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, tuple_, update

from jurybox.batches import in_pages
from jurybox.errors import ConflictError, InputError
from jurybox.phrases import counted
from jurybox_gateway.conventions import receipts
from jurybox_gateway.projects import directory
from jurybox_gateway.runs import live_run, read_run
from jurybox_proto.projects_pb2 import DeleteRunsRequest, DeleteRunsResponse
from jurybox_proto.run_pb2 import RUN_KIND_THEMES, RUN_STATE_RUNNING
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of, lock
from jurybox_runtime.store.tables import metadata
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.people import sessions, sign_in_links
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT, deleted_runs, projects, tokens
from jurybox_runtime.store.tables.runtime import work

ROWS_AT_ONCE = 2000


async def delete_runs(
    database: Database, project: str, driver: str, request: DeleteRunsRequest
) -> DeleteRunsResponse:
    response, themes = DeleteRunsResponse(), await database.read(_themes_by_run, project)
    for run_id in await database.read(_chosen, project, request):
        if await database.write(_withdraw, RunKey(project, run_id), driver, request, themes):
            response.deleted += 1
        elif request.run_id:
            raise ConflictError(f"Run {run_id} is running, or its themes are. Cancel that first.")
        else:
            response.running += 1
    # These include any whose deletion was cut short.
    if not request.validate_only and (withdrawn := await database.read(_withdrawn, project)):
        await _erase(database, project, withdrawn)
    return response


def account_of(response: DeleteRunsResponse) -> str:
    kept = f" Kept {counted(response.running, 'run')} still running." * bool(response.running)
    return f"Deleted {counted(response.deleted, 'run')}. Labels stay.{kept}"


async def delete_project(database: Database, project: str, driver: str) -> None:
    await database.write(_close, project, driver)
    for table in sorted(metadata.sorted_tables, key=lambda table: table is projects):
        await _empty(database, table, table.c.project == project)


def _chosen(connection: Connection, project: str, request: DeleteRunsRequest) -> list[str]:
    if request.HasField("before_time"):
        old = runs.c.update_time < request.before_time.seconds + request.before_time.nanos / 1e9
        query = select(runs.c.run).where(runs.c.project == project, runs.c.parent.is_(None), old)
        # A run's themes are newer than it, and so are counted before they would go with it.
        return list(connection.scalars(query.order_by(runs.c.create_time.desc())))
    if not request.run_id:
        raise InputError("Name the run to delete, or a date before which all runs go.")
    run = read_run(connection, project, request.run_id)
    if run.parent:
        raise InputError(
            f"Run {run.id} is a part of the release {run.parent}. Delete that, and its parts go too."
        )
    return [run.id]


def _themes_by_run(connection: Connection, project: str) -> dict[str, list[str]]:
    """These runs of the generator quote the failures of the run that they are about."""
    themes = defaultdict(list)
    query = select(*runs.c["run", "revision"]).where(
        runs.c.project == project, runs.c.kind == RUN_KIND_THEMES
    )
    for row in connection.execute(query).all():
        spec = read_revision(connection, RevisionKey(project, row.run, row.revision)).spec
        themes[spec.order.themes.run_id].append(row.run)
    return themes


def _withdraw(
    connection: Connection, key: RunKey, driver: str, request: DeleteRunsRequest, themes: dict[str, list[str]]
) -> bool:
    """False for a run that is running."""
    lock(connection, key.project, key.run)  # as whatever resumes or revises it does
    run = live_run(connection, key.project, driver, key.run)
    members = [run.id, *run.children]
    orders = [order for member in members for order in themes.get(member, ())]
    query = select(runs.c.run).where(runs.c.project == key.project, runs.c.run.in_(orders))
    derived = [live_run(connection, key.project, driver, order) for order in connection.scalars(query).all()]
    if any(each.state == RUN_STATE_RUNNING for each in (run, *derived)):
        return False
    for member in [] if request.validate_only else [*members, *(each.id for each in derived)]:
        gone = RunKey(key.project, member)
        connection.execute(delete(runs).where(gone.owns(runs)))
        connection.execute(insert(deleted_runs), columns_of(gone))
    return True


def _withdrawn(connection: Connection, project: str) -> list[str]:
    query = select(deleted_runs.c.run).where(deleted_runs.c.project == project)
    return list(connection.scalars(query))


def _close(connection: Connection, project: str, driver: str) -> None:
    if project == DEFAULT_PROJECT:
        raise InputError(f"The project {project} cannot be deleted. Its runs and suites can.")
    directory.read(connection, project)
    for run_id in connection.scalars(select(runs.c.run).where(runs.c.project == project)).all():
        if live_run(connection, project, driver, run_id).state == RUN_STATE_RUNNING:
            raise ConflictError(f"Run {run_id} of the project {project} is running. Cancel it first.")
    connection.execute(update(projects).where(projects.c.project == project).values(deleting=True))
    for table in tokens, sessions, sign_in_links, runs:
        connection.execute(delete(table).where(table.c.project == project))


async def _erase(database: Database, project: str, run_ids: list[str]) -> None:
    for page in in_pages(await database.read(receipts.naming, project, run_ids), ROWS_AT_ONCE):
        await database.write(receipts.forget_answers, project, page)
    # A label only mentions its run. Whatever has the run in its key belongs to it.
    own = [table for table in metadata.sorted_tables if table is work or "run" in table.primary_key.c]
    for run_id in run_ids:
        for table in sorted(own, key=lambda table: table is deleted_runs):
            await _empty(database, table, RunKey(project, run_id).owns(table))


async def _empty(database: Database, table: Table, owned: ColumnElement[bool]) -> None:
    page = select(*table.primary_key).where(owned).limit(ROWS_AT_ONCE).correlate(None)
    statement = delete(table).where(tuple_(*table.primary_key).in_(page))
    while await database.write(lambda connection: connection.execute(statement).rowcount) == ROWS_AT_ONCE:
        pass
