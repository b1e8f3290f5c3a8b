"""Steering a run through its stages, with only a window of its work on the bus at a time."""

import json
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.empty_pb2 import Empty
from sqlalchemy import Connection, func, select, update

from jurybox_aggregator import epochs, shares
from jurybox_proto import run_pb2 as run_
from jurybox_proto.bus_pb2 import Ending, Outcome, Plan, Span, Task
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import (
    RevisionKey,
    RunKey,
    columns_of,
    insert_or_replace,
    lock,
    same_key,
)
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.gateway import revisions, runs
from jurybox_runtime.work import ledger

BATCH = 50
_STOPPED_SHORT = (run_.RUN_STATE_PAUSED, run_.RUN_STATE_CANCELLED, run_.RUN_STATE_FAILED)
_GENERATOR_STAGES = (run_.STAGE_PLANNING, run_.STAGE_WRITING, run_.STAGE_SIFTING)


@dataclass
class _Progress:
    state: run_.RunState.ValueType = run_.RUN_STATE_RUNNING
    reason: str = ""
    stage: run_.Stage.ValueType = run_.STAGE_UNSPECIFIED
    issued: int = 0
    done: int = 0
    total: int = 0
    ending: Ending | None = None
    plan: Plan = field(default_factory=Plan)

    def enter(self, stage: run_.Stage.ValueType, total: int = 1) -> None:
        self.stage, self.issued, self.done, self.total = stage, 0, 0, total

    @property
    def interrupted(self) -> bool:
        return self.stage != run_.STAGE_REPORTING and bool(self.ending or self.plan.changed_models)


def advance(connection: Connection, run: RunKey, driver: str, lease: float) -> list[ledger.Notice]:
    """Take in finished tasks and issue the next. It is safe to call at any time, and any number of times."""
    row, members = _locked_whole(connection, run, driver)
    notices: list[ledger.Notice] = []
    waiting, ending = False, None
    # A release's runs go one after another, so that the later find the earlier's votes in the cache.
    for key in members:
        stored = _read(connection, key)
        state = stored or _begin(connection, key, row.cases)
        working = state.state == run_.RUN_STATE_RUNNING and not waiting
        if working:
            state.ending = state.ending or ending
            notices += _step(connection, key, state, row, lease)
        if working or stored is None:
            _write(connection, key, state)
        waiting |= state.state == run_.RUN_STATE_RUNNING
        if state.state in _STOPPED_SHORT:
            ending = ending or Ending(state=state.state, reason=state.reason)
    return notices


def give_up(connection: Connection, run: RunKey, driver: str, reason: str) -> None:
    """For a run that cannot be steered. It does as little as it can, since anything more may fail too."""
    for key in _locked_whole(connection, run, driver)[1]:
        if (_read(connection, key) or _Progress()).state == run_.RUN_STATE_RUNNING:
            tasks = ledger.open_work(connection, key.of_run)
            ledger.remove(connection, key.project, [task.id for task in tasks])
            _write(connection, key, _Progress(run_.RUN_STATE_FAILED, reason))


def _locked_whole(connection: Connection, run: RunKey, driver: str) -> tuple[Any, list[RevisionKey]]:
    """The row of the run or its release, and the revision of each part. No parts if it is not ours."""
    release = connection.scalar(select(runs.c.parent).where(run.owns(runs)))
    whole = RunKey(run.project, release or run.run)
    lock(connection, whole.project, whole.run)
    row = connection.execute(select(runs).where(whole.owns(runs))).first()
    members = [*(row.children or "").split(), whole.run] if row and row.driver == driver else []
    return row, [RevisionKey(whole.project, member, row.revision) for member in members if row]


def _step(
    connection: Connection, key: RevisionKey, state: _Progress, row: Any, lease: float
) -> list[ledger.Notice]:
    run, driver = key.of_run, row.driver
    tasks = ledger.open_work(connection, run)
    finished = [task for task in tasks if task.outcome is not None]
    ledger.remove(connection, run.project, [task.id for task in finished])
    for task in finished:
        state.done += task.size
        _absorb(connection, key, state, task.outcome or Outcome(), row.cases)
    if row.cancelled and state.ending is None:
        state.ending = Ending(state=run_.RUN_STATE_CANCELLED, reason="The run was cancelled.")
    in_hand = len(tasks) - len(finished)
    if state.interrupted:
        ledger.stop(connection, run)
        in_hand = len(ledger.open_work(connection, run))
    while (
        state.state == run_.RUN_STATE_RUNNING
        and not in_hand
        and (state.interrupted or state.issued >= state.total)
    ):
        _next_stage(connection, key, state)
    notices: list[ledger.Notice] = []
    going_on = state.state == run_.RUN_STATE_RUNNING and not state.interrupted
    room = shares.room(connection, run, driver) if going_on and state.issued < state.total else 0
    while state.issued < state.total and len(notices) < room:
        span = Span(start=state.issued, end=min(state.issued + BATCH, state.total))
        notices.append(ledger.add(connection, key, _task(state, span), span.end - span.start, driver, lease))
        state.issued = span.end
    if len(notices) < len(finished) and (waiting := shares.next_in_line(connection, run.project, driver)):
        notices.append(ledger.advance_notice(waiting))
    return notices


def sweep(connection: Connection, driver: str, lease: float) -> list[ledger.Notice]:
    """Messages for everything that may be waiting on one that was lost."""
    running = connection.execute(
        select(runs.c.project, runs.c.run, revisions.c.trace_context)
        .select_from(
            runs.join(revisions, same_key(revisions, runs)).outerjoin(progress, same_key(progress, runs))
        )
        .where(runs.c.driver == driver)
        .where(func.coalesce(progress.c.state, run_.RUN_STATE_RUNNING) == run_.RUN_STATE_RUNNING)
    )
    notices = [
        ledger.advance_notice(RunKey(project, run), json.loads(trace)) for project, run, trace in running
    ]
    return notices + ledger.overdue(connection, driver, lease)


def _begin(connection: Connection, key: RevisionKey, cases: int) -> _Progress:
    """A new revision takes over from any that is still running, and works out anew what is missing."""
    ledger.remove(connection, key.project, [task.id for task in ledger.open_work(connection, key.of_run)])
    earlier = update(progress).where(key.of_run.owns(progress), progress.c.state == run_.RUN_STATE_RUNNING)
    connection.execute(earlier.values(state=run_.RUN_STATE_CANCELLED, reason="A later revision took over."))
    state, revision = _Progress(), read_revision(connection, key)
    if revision.spec.HasField("order"):
        # A tuning pins and screens its labels first, as a test of the judges does.
        state.enter(run_.STAGE_SAMPLING if revision.spec.calibrate_only else run_.STAGE_PLANNING)
    elif revision.spec.HasField("release"):
        state.enter(run_.STAGE_REPORTING)
    else:
        state.enter(run_.STAGE_COLLECTING, cases if revision.collects else 0)
    return state


def _absorb(connection: Connection, key: RevisionKey, state: _Progress, outcome: Outcome, cases: int) -> None:
    if state.stage == run_.STAGE_REPORTING or outcome.ending.state == run_.RUN_STATE_FINISHED:
        state.state, state.reason = outcome.ending.state, outcome.ending.reason
    elif outcome.HasField("ending"):
        state.ending = state.ending or outcome.ending
    elif outcome.changed_models:
        state.plan.changed_models[:] = sorted({*state.plan.changed_models, *outcome.changed_models})
    elif outcome.HasField("items_to_calibrate"):
        revision = read_revision(connection, key)
        state.plan = epochs.first_plan(connection, revision, outcome.items_to_calibrate)
        screened = revision.spec.suite.checks and not revision.spec.audit
        state.enter(run_.STAGE_SCREENING, outcome.items_to_calibrate if screened else 0)
    elif outcome.stopped_slots:
        state.plan.stopped_slots.extend(outcome.stopped_slots)
    elif outcome.drafts_to_write:
        state.enter(run_.STAGE_WRITING, outcome.drafts_to_write)
    elif outcome.HasField("plan"):
        state.plan = outcome.plan
        if outcome.plan.probes:
            state.enter(run_.STAGE_PROBING, len(outcome.plan.probes))
        else:
            state.enter(run_.STAGE_SCORING, cases if outcome.plan.seatings else 0)


def _next_stage(connection: Connection, key: RevisionKey, state: _Progress) -> None:
    """After a stage of batches. A stage of one task is ended by that task's outcome."""
    planned = state.stage in _GENERATOR_STAGES
    if planned or read_revision(connection, key).spec.HasField("order"):
        if state.ending:  # the generator's runs have no report to write first
            state.state, state.reason = state.ending.state, state.ending.reason
        else:
            state.enter(run_.STAGE_SIFTING if planned else run_.STAGE_PLANNING)
    elif state.ending is None and state.plan.changed_models:
        epochs.begin_anew(connection, key.project, state.plan)
        state.enter(run_.STAGE_CALIBRATING, state.plan.items_to_calibrate)
    elif state.ending is None and state.stage == run_.STAGE_SCREENING:
        state.enter(run_.STAGE_CALIBRATING, state.plan.items_to_calibrate)
    elif state.ending is None and state.stage != run_.STAGE_SCORING:
        before_sample = state.stage in (run_.STAGE_COLLECTING, run_.STAGE_SAMPLING)
        state.enter(run_.STAGE_SAMPLING if before_sample else run_.STAGE_GATING)
    else:
        state.enter(run_.STAGE_REPORTING)


def _task(state: _Progress, span: Span) -> Task:
    if state.stage == run_.STAGE_REPORTING:
        return Task(report=state.ending or Ending(), plan=state.plan)
    kinds: dict[int, dict[str, Any]] = {
        run_.STAGE_COLLECTING: {"collect": span},
        run_.STAGE_SAMPLING: {"sample": Empty()},
        run_.STAGE_SCREENING: {"screen": span},
        run_.STAGE_CALIBRATING: {"calibrate": span},
        run_.STAGE_PROBING: {"probe_judges": span},
        run_.STAGE_GATING: {"gate": Empty()},
        run_.STAGE_SCORING: {"score": span},
        run_.STAGE_PLANNING: {"prepare": Empty()},
        run_.STAGE_WRITING: {"write": span},
        run_.STAGE_SIFTING: {"sift": Empty()},
    }
    return Task(**kinds[state.stage], plan=state.plan)


def _read(connection: Connection, key: RevisionKey) -> _Progress | None:
    row = connection.execute(select(progress).where(key.owns(progress))).first()
    if row is None:
        return None
    ending = None if row.ending is None else Ending.FromString(row.ending)
    return _Progress(
        row.state, row.reason, row.stage, row.issued, row.done, row.total, ending, Plan.FromString(row.plan)
    )


def _write(connection: Connection, key: RevisionKey, state: _Progress) -> None:
    blobs = {
        "ending": state.ending and state.ending.SerializeToString(),
        "plan": state.plan.SerializeToString(),
    }
    connection.execute(insert_or_replace(connection, progress), columns_of(key) | vars(state) | blobs)
