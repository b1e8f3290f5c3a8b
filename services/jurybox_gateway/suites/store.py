"""The queries on kept suites."""

import secrets
import time

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox_gateway.runs import live_run
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, Run
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import KeptFile, KeptSuite, SaveSuiteRequest
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.statements import lock
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.suites import suite_files, suite_parts, suites


def of_suite(table: Table, project: str, suite_id: str) -> ColumnElement[bool]:
    return (table.c.project == project) & (table.c.id == suite_id)


def read_kept(connection: Connection, project: str, suite_id: str = "", name: str = "") -> KeptSuite:
    """The suite with its files, by its id or else by its name."""
    wanted = suites.c.id == suite_id if suite_id else suites.c.name == name
    found = all_kept(connection, project, wanted) if (suite_id or name).isprintable() else []
    if not found:
        raise NotFoundError(f"This server keeps no suite {suite_id or name!r}. It may have been deleted.")
    bodies = connection.scalars(select(suite_files.c.body).where(of_suite(suite_files, project, found[0].id)))
    found[0].files.extend(sorted(map(KeptFile.FromString, bodies), key=lambda file: file.name))
    return found[0]


def all_kept(connection: Connection, project: str, *conditions: ColumnElement[bool]) -> list[KeptSuite]:
    found = []
    for row in connection.execute(select(suites).where(suites.c.project == project, *conditions)):
        found.append(KeptSuite(id=row.id, etag=row.etag, suite=Suite.FromString(row.body)))
        found[-1].update_time.FromSeconds(int(row.update_time))
    return found


def listed(connection: Connection, project: str, driver: str) -> list[KeptSuite]:
    by_name = {kept.suite.name: kept for kept in all_kept(connection, project)}
    # An audit is named after its files, and has no suite to keep.
    names = select(runs.c.suite).where(runs.c.project == project, runs.c.kind != RUN_KIND_AUDIT).distinct()
    for name in connection.scalars(names).all():
        kept = by_name.setdefault(name, KeptSuite(suite=Suite(name=name)))
        kept.runs.extend(latest_runs(connection, project, driver, name, 1))
    return [by_name[name] for name in sorted(by_name, key=str.casefold)]


def latest_runs(connection: Connection, project: str, driver: str, name: str, most: int) -> list[Run]:
    query = select(runs.c.run).where(runs.c.project == project, runs.c.suite == name, runs.c.parent.is_(None))
    ids = connection.scalars(query.order_by(runs.c.create_time.desc()).limit(most)).all()
    return [live_run(connection, project, driver, run_id) for run_id in ids]


def save(connection: Connection, project: str, request: SaveSuiteRequest) -> str:
    lock(connection, project, "suites")
    name, suite_id = request.suite.name, request.id or f"s{secrets.token_hex(5)}"
    old_name = unchanged(connection, project, suite_id, request.etag).suite.name if request.id else None
    if name != old_name and all_kept(connection, project, suites.c.name == name):
        raise InputError(f"name: there is already a suite called {name}. Choose another name.")
    if old_name not in (None, name) and _has_history(connection, project, str(old_name)):
        raise InputError(
            f"name: cases, runs and labels belong to the name {old_name}, so it can no longer change. "
            "Make a new suite for another name."
        )
    values = {"name": name, "etag": secrets.token_hex(8), "update_time": time.time()}
    values["body"] = request.suite.SerializeToString()
    if request.id:
        connection.execute(update(suites).where(of_suite(suites, project, suite_id)).values(values))
    else:
        connection.execute(insert(suites).values(project=project, id=suite_id, **values))
    return suite_id


def remove(connection: Connection, project: str, suite_id: str, etag: str) -> KeptSuite:
    lock(connection, project, "suites")
    kept = unchanged(connection, project, suite_id, etag)
    for table in suites, suite_files, suite_parts:
        connection.execute(delete(table).where(of_suite(table, project, suite_id)))
    return kept


def unchanged(connection: Connection, project: str, suite_id: str, etag: str) -> KeptSuite:
    kept = read_kept(connection, project, suite_id)
    check_etag(kept, etag)
    return kept


def check_etag(kept: KeptSuite, etag: str) -> None:
    if kept.etag != etag:
        raise ConflictError(
            "The suite was changed by someone else, or in another tab, after you opened it. Nothing was "
            "saved. Open it again to see their change, then make yours."
        )


def _has_history(connection: Connection, project: str, name: str) -> bool:
    a_run = select(runs.c.run).where(runs.c.project == project, runs.c.suite == name).limit(1)
    return bool(connection.scalar(a_run) or GoldenSet(project, name).version(connection))
