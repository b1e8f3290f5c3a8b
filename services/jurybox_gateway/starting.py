"""Starting, resuming, revising and cancelling runs. What is done to a part of a release is done to all."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, select, update

from jurybox.errors import InputError
from jurybox_gateway.intake.submission import Submission
from jurybox_gateway.releases.parts import create_parts, resume_others, revise_parts, submit_parts
from jurybox_gateway.releases.submission import ReleaseSubmission
from jurybox_gateway.revisions import add_revision, create_run, new_run
from jurybox_gateway.runs import REPORTING_KINDS, RUNS, read_run
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import (
    RUN_STATE_FINISHED,
    RUN_STATE_RUNNING,
    RUN_STATE_WAITING_FOR_LABELS,
    Run,
    RunSpec,
)
from jurybox_proto.service_pb2 import SubmitRunResponse
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, lock
from jurybox_runtime.store.tables.gateway import revisions, runs


def submit(connection: Connection, project: str, driver: str, submission: Submission) -> SubmitRunResponse:
    lock(connection, project, submission.identity)
    submission.knowledge.store(connection, project, submission.spec.knowledge)
    if submission.spec.revises:
        revised, spec = _to_revise(connection, project, submission.spec.revises)
        run = RunKey(project, revised.id)
        _store_revision(connection, run, driver, _judged_anew(spec, submission.spec), submission)
        return SubmitRunResponse(run=read_run(connection, project, run.run), resumed=True)
    earlier = None if submission.fresh else _to_resume(connection, project, submission)
    run = RunKey(project, earlier.run) if earlier else _create(connection, project, submission)
    if not (earlier and _is_under_way(connection, earlier, driver, submission.digest)):
        _store_revision(connection, run, driver, submission.spec, submission)
    return SubmitRunResponse(run=read_run(connection, project, run.run), resumed=earlier is not None)


def revise(connection: Connection, project: str, driver: str, run_id: str) -> Run:
    """Returns the run that was named, even where its whole release is revised."""
    named = read_run(connection, project, run_id).id
    run, spec = _to_revise(connection, project, named)
    revise_parts(connection, project, driver, run, spec.suite)
    add_revision(connection, RunKey(project, run.id), driver, spec)
    return read_run(connection, project, named)


def cancel(connection: Connection, project: str, run_id: str) -> Run:
    run = _whole(connection, project, run_id)
    if run.state == RUN_STATE_RUNNING:
        all_of_it = update(runs).where(runs.c.project == project, runs.c.run.in_([run.id, *run.children]))
        connection.execute(all_of_it.values(cancelled=True))
    return run


def next_revision(
    connection: Connection,
    run: RunKey,
    driver: str,
    spec: RunSpec,
    submission: str,
    calibration: Iterable[Record],
) -> RevisionKey:
    """For a resume with nothing submitted anew. The rest of the run's release, if it has one, goes on too."""
    whole = _whole(connection, run.project, run.run)
    if whole.children:
        resume_others(connection, run, driver, whole, spec.suite.max_spend, submission)
    return add_revision(connection, run, driver, spec, submission, calibration)


def _whole(connection: Connection, project: str, run_id: str) -> Run:
    """The run, or the release that it is a part of, held until the transaction ends."""
    run = read_run(connection, project, run_id)
    lock(connection, project, run.parent or run.id)
    return read_run(connection, project, run.parent or run.id)


def _to_revise(connection: Connection, project: str, run_id: str) -> tuple[Run, RunSpec]:
    run = _whole(connection, project, run_id)
    revision = read_revision(connection, RevisionKey(project, run.id, run.revision))
    if run.kind not in REPORTING_KINDS:
        raise InputError(f"Run {run.id} is a run of the generator, and has no report to revise.")
    if revision.collects and run.state not in (RUN_STATE_FINISHED, RUN_STATE_WAITING_FOR_LABELS):
        raise InputError(f"Run {run.id} has not done all its work. Repeat the command that started it.")
    return run, revision.spec


def _judged_anew(stored: RunSpec, new: RunSpec) -> RunSpec:
    """The new suite, with all that shaped the stored responses as it was."""
    if stored.HasField("release"):
        raise InputError(
            f"Run {new.revises} belongs to a release, whose policy is fixed. Revise it without a suite, "
            "or repeat the command that started it."
        )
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
    if isinstance(submission, ReleaseSubmission):
        submit_parts(connection, run.project, driver, _whole(connection, run.project, run.run), submission)
        add_revision(connection, run, driver, spec, submission.digest)
    else:
        add_revision(connection, run, driver, spec, submission.digest, submission.calibration)


def _to_resume(connection: Connection, project: str, submission: Submission) -> Any:
    """Only the latest run of its kind is resumed, and not one that has once finished.

    But if reviewers finished it, a job that is run again for the same stated commit must get their rulings.
    """
    query = RUNS.where(runs.c.project == project, runs.c.identity == submission.identity)
    row = connection.execute(query.order_by(runs.c.create_time.desc()).limit(1)).first()
    if row is None or not row.has_finished:
        return row
    commit = submission.spec.suite.targets.get(submission.spec.target, Target()).commit
    by_reviewers = not read_revision(connection, RevisionKey(project, row.run, row.revision)).submitted
    return row if commit and by_reviewers else None


def _is_under_way(connection: Connection, row: Any, driver: str, submission: str) -> bool:
    """Whether the very same submission is being worked on, so that the caller need only watch it."""
    key = RevisionKey(row.project, row.run, row.revision)
    same = connection.scalar(select(revisions.c.submission).where(key.owns(revisions))) == submission
    return bool(
        same and row.driver == driver and not row.cancelled and row.state in (None, RUN_STATE_RUNNING)
    )


def _create(connection: Connection, project: str, submission: Submission) -> RunKey:
    run, spec = new_run(project), submission.spec
    children = create_parts(connection, run, submission) if isinstance(submission, ReleaseSubmission) else []
    create_run(
        connection,
        run,
        spec,
        () if children else submission.cases,
        identity=submission.identity,
        cases=spec.order.cases.count if spec.HasField("order") else len(submission.cases),
        cases_digest=submission.cases_digest,
        children=" ".join(children) or None,
    )
    return run
