"""Starting, resuming, revising and cancelling runs."""

import json
import secrets
import time
from typing import Any

from sqlalchemy import Connection, insert, select, update

from jurybox.errors import InputError
from jurybox.selection import dimension_tags
from jurybox_gateway.intake.submission import Submission
from jurybox_gateway.runs import REPORTING_KINDS, RUNS, read_run
from jurybox_proto.run_pb2 import (
    RUN_STATE_FINISHED,
    RUN_STATE_RUNNING,
    RUN_STATE_WAITING_FOR_LABELS,
    Run,
    RunSpec,
)
from jurybox_proto.service_pb2 import SubmitRunResponse
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of, execute_all, lock
from jurybox_runtime.store.tables.gateway import calibration_rows, cases, revisions, runs
from jurybox_runtime.telemetry import trace_context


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
    query = RUNS.where(runs.c.project == project, runs.c.identity == identity).order_by(
        runs.c.create_time.desc()
    )
    row = connection.execute(query.limit(1)).first()
    return None if row is None or row.has_finished else row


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
