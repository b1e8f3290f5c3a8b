"""Which stage follows which.

The sample depends on the responses, but the labels that are already stored do not. So a new run makes an
*early* pass while it collects: it tests the judges on those labels, and the eligible ones score responses
as they come in. The pass that follows is the one that counts, and finds its votes cast.
"""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from sqlalchemy import Connection

from jurybox_aggregator import epochs
from jurybox_aggregator.progress import BATCH, Progress
from jurybox_proto import run_pb2 as run_
from jurybox_proto.bus_pb2 import Ending, Outcome, Plan, Span, Task
from jurybox_runtime.store.rows import Revision, read_revision
from jurybox_runtime.store.statements import RevisionKey

_GENERATOR_STAGES = (run_.STAGE_PLANNING, run_.STAGE_WRITING, run_.STAGE_SIFTING)


def first_stage(revision: Revision, cases: int) -> Progress:
    state, spec = Progress(), revision.spec
    if spec.HasField("order"):
        # A tuning pins and screens its labels first, as a test of the judges does.
        state.enter(run_.STAGE_SAMPLING if spec.calibrate_only else run_.STAGE_PLANNING)
    elif spec.HasField("release"):
        state.enter(run_.STAGE_REPORTING)
    else:
        state.to_collect = cases if revision.collects else 0
        state.plan.early = state.to_collect > BATCH and _gains_by_starting_early(revision)
        state.enter(run_.STAGE_SAMPLING) if state.plan.early else state.enter(run_.STAGE_COLLECTING, 0)
    return state


def _gains_by_starting_early(revision: Revision) -> bool:
    """Only if both the target and a judge are waited for. A resumed run has labels of its own."""
    spec = revision.spec
    target = spec.suite.targets.get(spec.target)
    live = target is not None and not (target.recorded or spec.pairs_of)
    return live and revision.key.revision == 1 and bool(epochs.model_keys(spec.suite))


def absorb(connection: Connection, key: RevisionKey, state: Progress, outcome: Outcome, cases: int) -> None:
    if state.stage == run_.STAGE_REPORTING or outcome.ending.state == run_.RUN_STATE_FINISHED:
        state.state, state.reason = outcome.ending.state, outcome.ending.reason
    elif outcome.HasField("ending"):
        state.ending = state.ending or outcome.ending
    elif outcome.changed_models:
        state.plan.changed_models[:] = sorted({*state.plan.changed_models, *outcome.changed_models})
    elif outcome.HasField("items_to_calibrate"):
        _after_sampling(connection, read_revision(connection, key), state, outcome.items_to_calibrate)
    elif outcome.stopped_slots:
        state.plan.stopped_slots.extend(outcome.stopped_slots)
    elif outcome.drafts_to_write:
        state.enter(run_.STAGE_WRITING, outcome.drafts_to_write)
    elif outcome.HasField("plan"):
        _after_gating(state, outcome.plan, cases)


def _after_sampling(connection: Connection, revision: Revision, state: Progress, items: int) -> None:
    plan = state.plan
    if plan.early and not items:
        _end_early_pass(state)
        return
    if not plan.epochs:
        epochs.add_current(connection, revision, plan)
    plan.items_to_calibrate = items
    plan.ClearField("stopped_slots")
    screened = revision.spec.suite.checks and not revision.spec.audit
    state.enter(run_.STAGE_SCREENING, items if screened else 0)


def _after_gating(state: Progress, plan: Plan, cases: int) -> None:
    state.plan = plan
    if plan.probes:
        state.enter(run_.STAGE_PROBING, len(plan.probes))
    else:
        unscored = any(seating not in plan.scored for seating in plan.seatings)
        state.enter(run_.STAGE_SCORING, cases if unscored else 0)


def _end_early_pass(state: Progress) -> None:
    state.plan.early = False
    state.plan.scored.extend(state.plan.seatings)
    state.plan.ClearField("seatings")
    state.enter(run_.STAGE_COLLECTING, 0)


def next_stage(connection: Connection, key: RevisionKey, state: Progress) -> None:
    """After a stage of batches, or an interruption. A stage of one task is ended by that task's outcome."""
    planned = state.stage in _GENERATOR_STAGES
    if planned or read_revision(connection, key).spec.HasField("order"):
        if state.ending:  # the generator's runs have no report to write first
            state.state, state.reason = state.ending.state, state.ending.reason
        else:
            state.enter(run_.STAGE_SIFTING if planned else run_.STAGE_PLANNING)
    elif state.ending:
        state.to_collect = state.collect_issued = state.collected = 0
        state.enter(run_.STAGE_REPORTING)
    elif state.plan.changed_models:
        if state.collected < state.to_collect:  # its tasks were stopped too. They skip what is stored.
            state.collect_issued = state.collected = 0
        epochs.begin_anew(connection, key.project, state.plan)
        state.enter(run_.STAGE_CALIBRATING, state.plan.items_to_calibrate)
    elif state.stage == run_.STAGE_SCREENING:
        state.enter(run_.STAGE_CALIBRATING, state.plan.items_to_calibrate)
    elif state.stage == run_.STAGE_SCORING:
        _end_early_pass(state) if state.plan.early else state.enter(run_.STAGE_REPORTING)
    else:
        before_sample = state.stage in (run_.STAGE_COLLECTING, run_.STAGE_SAMPLING)
        state.enter(run_.STAGE_SAMPLING if before_sample else run_.STAGE_GATING)


def task_for(state: Progress, span: Span) -> Task:
    if state.stage == run_.STAGE_REPORTING:
        return Task(report=state.ending or Ending(), plan=state.plan)
    kinds: dict[int, dict[str, Any]] = {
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
