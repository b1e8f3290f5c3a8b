"""The gateway's tables: starting, resuming and reading runs."""

import json
import secrets
import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, insert, select, tuple_, update

from jurybox.errors import InputError, NotFoundError
from jurybox.selection import dimension_tags
from jurybox_gateway.intake.submission import Submission
from jurybox_proto.run_pb2 import (
    RUN_KIND_AUDIT,
    RUN_KIND_CALIBRATION,
    RUN_KIND_EVALUATION,
    RUN_STATE_FINISHED,
    RUN_STATE_PAUSED,
    RUN_STATE_RUNNING,
    RUN_STATE_WAITING_FOR_LABELS,
    Run,
    RunSpec,
)
from jurybox_proto.service_pb2 import ListRunsRequest, ListRunsResponse, SubmitRunResponse
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.runtime import SERVER
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of, execute_all, lock, same_key
from jurybox_runtime.store.tables import calibration_rows, cases, progress, revisions, runs, work
from jurybox_runtime.telemetry import trace_context

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000
SILENT_SECONDS = 10
REPORTING_KINDS = (RUN_KIND_EVALUATION, RUN_KIND_AUDIT, RUN_KIND_CALIBRATION)
_RUNS = select(runs, *progress.c["state", "reason", "stage", "done", "total"]).select_from(
    runs.outerjoin(progress, same_key(progress, runs))
)


def submit(connection: Connection, project: str, driver: str, submission: Submission) -> SubmitRunResponse:
    lock(connection, project, submission.identity)
    submission.knowledge.store(connection, project, submission.spec.knowledge)
    if submission.spec.revises:
        run, spec = _to_revise(connection, project, submission.spec.revises)
        _store_revision(connection, run, driver, _judged_anew(spec, submission.spec), submission)
        return SubmitRunResponse(run=read_run(connection, project, run.run), resumed=True)
    earlier = None if submission.fresh else _unfinished(connection, project, submission.identity)
    run = RunKey(project, earlier.run) if earlier else _create(connection, project, submission)
    if not (earlier and _is_under_way(connection, earlier, driver, submission.digest)):
        _store_revision(connection, run, driver, submission.spec, submission)
    return SubmitRunResponse(run=read_run(connection, project, run.run), resumed=earlier is not None)


def revise(connection: Connection, project: str, driver: str, run_id: str) -> Run:
    run, spec = _to_revise(connection, project, run_id)
    _next_revision(connection, run, driver, spec, submission="")
    return read_run(connection, project, run.run)


def cancel(connection: Connection, project: str, run_id: str) -> Run:
    run = read_run(connection, project, run_id)
    if run.state == RUN_STATE_RUNNING:
        connection.execute(update(runs).where(RunKey(project, run.id).owns(runs)).values(cancelled=True))
    return run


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
    size = min(max(request.page_size, 0) or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    query = _RUNS.where(runs.c.project == project).order_by(runs.c.create_time.desc(), runs.c.run.desc())
    if request.page_token:
        last = _row(connection, project, request.page_token)
        query = query.where(tuple_(runs.c.create_time, runs.c.run) < (last.create_time, last.run))
    page = [_live(connection, driver, row) for row in connection.execute(query.limit(size + 1)).all()]
    return ListRunsResponse(runs=page[:size], next_page_token=page[size - 1].id if len(page) > size else "")


def _row(connection: Connection, project: str, run_id: str, *candidates: ColumnElement[bool]) -> Any:
    query = _RUNS.where(runs.c.project == project)
    latest = query.where(*candidates).order_by(runs.c.update_time.desc()).limit(1)
    query = query.where(runs.c.run == run_id) if run_id else latest
    row = connection.execute(query).first() if run_id.isprintable() else None
    if row is None:
        raise NotFoundError(
            f"There is no run {run_id!r}. `jurybox runs` lists them." if run_id else "There are no runs yet."
        )
    return row


def _live(connection: Connection, driver: str, row: Any) -> Run:
    run = _message(row)
    if run.state != RUN_STATE_RUNNING:
        return run
    tasks = select(func.sum(work.c.done), func.max(work.c.notice), func.max(work.c.due_time))
    done, notice, due_time = connection.execute(
        tasks.where(RevisionKey(row.project, row.run, row.revision).owns(work))
    ).one()
    run.done, run.state_reason = min(run.done + (done or 0), run.total), notice or ""
    # A server's runs wait for it to come back. Nothing comes back for a command's.
    if row.driver not in (driver, SERVER) and (due_time or row.update_time) < time.time() - SILENT_SECONDS:
        run.state, run.state_reason = (
            RUN_STATE_PAUSED,
            "The command that ran it has stopped. Repeat it to resume.",
        )
    return run


def _to_revise(connection: Connection, project: str, run_id: str) -> tuple[RunKey, RunSpec]:
    run = RunKey(project, read_run(connection, project, run_id).id)
    lock(connection, project, run.run)
    current = read_run(connection, project, run.run)
    revision = read_revision(connection, run.at(current.revision))
    if current.kind not in REPORTING_KINDS:
        raise InputError(f"Run {run.run} is a run of the generator, and has no report to revise.")
    if revision.collects and current.state not in (RUN_STATE_FINISHED, RUN_STATE_WAITING_FOR_LABELS):
        raise InputError(f"Run {run.run} has not done all its work. Repeat the command that started it.")
    return run, revision.spec


def _judged_anew(stored: RunSpec, new: RunSpec) -> RunSpec:
    """The new suite, with all that shaped the stored responses as it was."""
    if not stored.target or stored.suite.name != new.suite.name:
        raise InputError(f"Run {new.revises} did not test a target of the suite {new.suite.name}.")
    spec = RunSpec(
        suite=new.suite,
        target=stored.target,
        lean=stored.lean,
        knowledge=stored.knowledge,
        revises=new.revises,
    )
    spec.notes.extend(dict.fromkeys([*stored.notes, *new.notes]))
    for name in ("checks", "targets"):
        spec.suite.ClearField(name)
    spec.suite.MergeFrom(Suite(checks=stored.suite.checks, targets=stored.suite.targets))
    for name, model in stored.suite.models.items():
        if name not in spec.suite.models:
            spec.suite.models[name].CopyFrom(model)
    return spec


def _store_revision(
    connection: Connection, run: RunKey, driver: str, spec: RunSpec, submission: Submission
) -> None:
    owner = columns_of(_next_revision(connection, run, driver, spec, submission.digest))
    rows = (
        {**owner, "number": number, "body": row.SerializeToString()}
        for number, row in enumerate(submission.calibration)
    )
    execute_all(connection, insert(calibration_rows), rows)


def _unfinished(connection: Connection, project: str, identity: str) -> Any:
    """Only the latest run of its kind is resumed, and never one that has once finished."""
    query = _RUNS.where(runs.c.project == project, runs.c.identity == identity).order_by(
        runs.c.create_time.desc()
    )
    row = connection.execute(query.limit(1)).first()
    if row is None:
        return None
    finished = select(progress.c.revision).where(
        RunKey(project, row.run).owns(progress), progress.c.state == RUN_STATE_FINISHED
    )
    return None if connection.execute(finished).first() else row


def _is_under_way(connection: Connection, row: Any, driver: str, submission: str) -> bool:
    """Whether the very same submission is being worked on, so that the caller need only watch it."""
    key = RevisionKey(row.project, row.run, row.revision)
    same = connection.scalar(select(revisions.c.submission).where(key.owns(revisions))) == submission
    return bool(
        same and row.driver == driver and not row.cancelled and row.state in (None, RUN_STATE_RUNNING)
    )


def _create(connection: Connection, project: str, submission: Submission) -> RunKey:
    run, spec, now = RunKey(project, f"r{secrets.token_hex(5)}"), submission.spec, time.time()
    owner = columns_of(run)
    connection.execute(
        insert(runs).values(
            **owner,
            kind=submission.kind,
            suite=spec.suite.name,
            target=spec.target,
            identity=submission.identity,
            cases=spec.order.cases.count if spec.HasField("order") else len(submission.cases),
            cases_digest=submission.cases_digest,
            revision=0,
            cancelled=False,
            driver="",
            create_time=now,
            update_time=now,
        )
    )
    rows = (
        {
            **owner,
            "position": position,
            "locale": case.record.locale,
            "tags": json.dumps([*case.record.tags, *dimension_tags(case.record)]),
            "rubrics": json.dumps([each.rubric for each in case.assessments]) if spec.audit else None,
            "body": case.SerializeToString(),
        }
        for position, case in enumerate(submission.cases)
    )
    execute_all(connection, insert(cases), rows)
    return run


def _next_revision(
    connection: Connection, run: RunKey, driver: str, spec: RunSpec, submission: str
) -> RevisionKey:
    now = time.time()
    bump = update(runs).where(run.owns(runs))
    bump = bump.values(revision=runs.c.revision + 1, cancelled=False, driver=driver, update_time=now)
    key = run.at(connection.execute(bump.returning(runs.c.revision)).scalar_one())
    values = {"submission": submission, "trace_context": json.dumps(trace_context()), "create_time": now}
    connection.execute(insert(revisions), columns_of(key) | values | {"spec": spec.SerializeToString()})
    return key


def _message(row: Any) -> Run:
    run = Run(
        id=row.run, kind=row.kind, revision=row.revision, suite=row.suite, target=row.target, cases=row.cases
    )
    run.state, run.state_reason = row.state or RUN_STATE_RUNNING, row.reason or ""
    run.create_time.FromMicroseconds(int(row.create_time * 1e6))
    if row.state == RUN_STATE_RUNNING:
        run.stage, run.done, run.total = row.stage, row.done, row.total
    return run
