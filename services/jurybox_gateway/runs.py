"""Reading where runs stand."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, tuple_

from jurybox.errors import NotFoundError
from jurybox_gateway.conventions.page_tokens import number_in
from jurybox_proto.run_pb2 import (
    RUN_KIND_AUDIT,
    RUN_KIND_CALIBRATION,
    RUN_KIND_EVALUATION,
    RUN_KIND_RELEASE,
    RUN_STATE_FINISHED,
    RUN_STATE_PAUSED,
    RUN_STATE_RUNNING,
    STAGE_COLLECTING,
    Run,
)
from jurybox_proto.service_pb2 import ListRunsRequest, ListRunsResponse
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.runtime import SERVER
from jurybox_runtime.store.statements import RevisionKey, columns_of, same_key
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.runtime import work

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000
SILENT_SECONDS = 10
REPORTING_KINDS = (RUN_KIND_EVALUATION, RUN_KIND_AUDIT, RUN_KIND_CALIBRATION, RUN_KIND_RELEASE)
_EARLIER = progress.alias()
_FINISHED = select(_EARLIER.c.revision).where(
    _EARLIER.c.project == runs.c.project, _EARLIER.c.run == runs.c.run, _EARLIER.c.state == RUN_STATE_FINISHED
)
RUNS = select(
    runs,
    *progress.c["state", "reason", "stage", "done", "total", "collected", "to_collect"],
    _FINISHED.exists().label("has_finished"),
).select_from(runs.outerjoin(progress, same_key(progress, runs)))
# Built once, since whoever watches a run asks many times a second.
_RUN = RUNS.where(runs.c.project == bindparam("project"), runs.c.run == bindparam("run"))
_OPEN_TASKS = select(
    func.sum(work.c.done).filter((work.c.topic == Topic.COLLECT) == bindparam("collecting")),
    func.max(work.c.notice),
    func.max(work.c.due_time),
).where(*(column == bindparam(column.name) for column in work.c["project", "run", "revision"]))


def read_run(connection: Connection, project: str, run_id: str, *, suite: str = "") -> Run:
    """With no id, the evaluation or audit that was last started or resumed, of that suite if one is named."""
    candidates = [
        runs.c.kind.in_([RUN_KIND_EVALUATION, RUN_KIND_AUDIT]),
        *[runs.c.suite == suite] * bool(suite),
    ]
    return _message(_row(connection, project, run_id, *candidates))


def live_run(connection: Connection, project: str, driver: str, run_id: str) -> Run:
    """The run, with how far its open tasks are."""
    return _live(connection, driver, _row(connection, project, run_id))


def list_runs(
    connection: Connection, project: str, driver: str, request: ListRunsRequest
) -> ListRunsResponse:
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    query = RUNS.where(runs.c.project == project, runs.c.parent.is_(None))
    rows, token = newest_first(connection, query, request.page_token, size)
    return ListRunsResponse(runs=[_live(connection, driver, row) for row in rows], next_page_token=token)


def newest_first(connection: Connection, query: Any, token: str, size: int) -> tuple[Sequence[Any], str]:
    """A page of runs, and the next one's token. It holds even if the run that it follows is deleted."""
    if token:
        begun, _, run_id = token.partition(" ")
        query = query.where(tuple_(runs.c.create_time, runs.c.run) < (number_in(begun), run_id))
    query = query.order_by(runs.c.create_time.desc(), runs.c.run.desc())
    rows = connection.execute(query.limit(size + 1)).all()
    return rows[:size], f"{rows[size - 1].create_time!r} {rows[size - 1].run}" if len(rows) > size else ""


def _row(connection: Connection, project: str, run_id: str, *candidates: ColumnElement[bool]) -> Any:
    row = None
    if not run_id:
        latest = RUNS.where(runs.c.project == project, *candidates).order_by(runs.c.update_time.desc())
        row = connection.execute(latest.limit(1)).first()
    elif run_id.isprintable():
        row = connection.execute(_RUN, {"project": project, "run": run_id}).first()
    if row is None:
        raise NotFoundError(
            f"There is no run {run_id!r}. `jurybox runs` lists them." if run_id else "There are no runs yet."
        )
    return row


def _live(connection: Connection, driver: str, row: Any) -> Run:
    run = _message(row)
    if run.state != RUN_STATE_RUNNING:
        return run
    if row.parent or row.children:
        row = _at_work(connection, row)
        if run.children:
            part = _message(row)
            run.role, run.stage, run.done, run.total = part.role, part.stage, part.done, part.total
    key = columns_of(RevisionKey(row.project, row.run, row.revision))
    tasks = connection.execute(_OPEN_TASKS, key | {"collecting": run.stage == STAGE_COLLECTING})
    done, notice, due_time = tasks.one()
    if run.children or run.id == row.run:  # and not a part that is waiting its turn
        run.done, run.state_reason = min(run.done + (done or 0), run.total), notice or ""
    # A server's runs wait for it to come back. Nothing comes back for a command's.
    if row.driver not in (driver, SERVER) and (due_time or row.update_time) < time.time() - SILENT_SECONDS:
        run.state, run.state_reason = (
            RUN_STATE_PAUSED,
            "The command that ran it has stopped. Repeat it to resume.",
        )
    return run


def _at_work(connection: Connection, row: Any) -> Any:
    """The first of a release's runs that has not ended, or else the release itself."""
    release = _row(connection, row.project, row.parent) if row.parent else row
    parts = (_row(connection, row.project, child) for child in release.children.split())
    return next((part for part in parts if part.state in (None, RUN_STATE_RUNNING)), release)


def _message(row: Any) -> Run:
    run = Run(
        id=row.run, kind=row.kind, revision=row.revision, suite=row.suite, target=row.target, cases=row.cases
    )
    run.has_finished, run.parent, run.role = row.has_finished, row.parent or "", row.role or ""
    run.children.extend((row.children or "").split())
    run.state, run.state_reason = row.state or RUN_STATE_RUNNING, row.reason or ""
    run.create_time.FromMicroseconds(int(row.create_time * 1e6))
    if row.state == RUN_STATE_RUNNING:
        run.stage, run.done, run.total = row.stage, row.done, row.total
        if row.collected < row.to_collect:  # judges may be at work too, but they cannot finish first
            run.stage, run.done, run.total = STAGE_COLLECTING, row.collected, row.to_collect
    return run
