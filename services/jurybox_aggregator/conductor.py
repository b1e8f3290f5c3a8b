"""Steering a run through its stages, with only a window of its work on the bus at a time."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from sqlalchemy import Connection, func, select, update

from jurybox_aggregator import shares, stages
from jurybox_aggregator.progress import Progress, read_progress, write_progress
from jurybox_proto import run_pb2 as run_
from jurybox_proto.bus_pb2 import Ending, Span, Task
from jurybox_runtime.runtime import SERVER
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, lock, same_key
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.gateway import revisions, runs
from jurybox_runtime.work import ledger

_STOPPED_SHORT = (run_.RUN_STATE_PAUSED, run_.RUN_STATE_CANCELLED, run_.RUN_STATE_FAILED)


def advance(connection: Connection, run: RunKey, driver: str, lease: float) -> list[ledger.Notice]:
    """Take in finished tasks and issue the next. It is safe to call at any time, and any number of times."""
    row, members = _locked_whole(connection, run, driver)
    notices: list[ledger.Notice] = []
    waiting, ending = False, None
    # A release's runs go one after another, so that the later find the earlier's votes in the cache.
    for key in members:
        stored = read_progress(connection, key)
        state = stored or _begin(connection, key, row.cases)
        working = state.running and not waiting
        if working:
            state.ending = state.ending or ending
            notices += _step(connection, key, state, row, lease)
        if working or stored is None:
            write_progress(connection, key, state)
        waiting |= state.running
        if state.state in _STOPPED_SHORT:
            ending = ending or Ending(state=state.state, reason=state.reason)
    return notices


def give_up(connection: Connection, run: RunKey, driver: str, reason: str) -> None:
    """For a run that cannot be steered. It does as little as it can, since anything more may fail too."""
    for key in _locked_whole(connection, run, driver)[1]:
        if (read_progress(connection, key) or Progress()).running:
            tasks = ledger.open_work(connection, key.of_run)
            ledger.remove(connection, key.project, [task.id for task in tasks])
            write_progress(connection, key, Progress(run_.RUN_STATE_FAILED, reason))


def _locked_whole(connection: Connection, run: RunKey, driver: str) -> tuple[Any, list[RevisionKey]]:
    """The row of the run or its release, and the revision of each part. No parts if it is not ours."""
    release = connection.scalar(select(runs.c.parent).where(run.owns(runs)))
    whole = RunKey(run.project, release or run.run)
    lock(connection, whole.project, whole.run)
    row = connection.execute(select(runs).where(whole.owns(runs))).first()
    members = [*(row.children or "").split(), whole.run] if row and row.driver == driver else []
    return row, [RevisionKey(whole.project, member, row.revision) for member in members if row]


def _step(
    connection: Connection, key: RevisionKey, state: Progress, row: Any, lease: float
) -> list[ledger.Notice]:
    run = key.of_run
    tasks = ledger.open_work(connection, run)
    in_hand = [each.task for each in tasks if each.outcome is None]
    _take_in(connection, key, state, tasks, row.cases)
    if row.cancelled and state.ending is None:
        state.ending = Ending(state=run_.RUN_STATE_CANCELLED, reason="The run was cancelled.")
    if state.interrupted:
        ledger.stop(connection, run)
        in_hand = [each.task for each in ledger.open_work(connection, run)]
    collecting = [task.collect.start for task in in_hand if task.HasField("collect")]
    while state.running and (
        not in_hand if state.interrupted else len(in_hand) == len(collecting) and state.stage_is_issued
    ):
        stages.next_stage(connection, key, state)
    notices = []
    if state.running and not state.interrupted:
        issue = partial(_issue, connection, key, row.driver, lease)
        batches = state.stage_batches(collecting, on_a_server=row.driver == SERVER)
        for notice, batch in issue(batches, partial(stages.task_for, state)):
            notices.append(notice)
            state.note_issued(batch)
        for notice, batch in issue(state.collect_batches(), lambda span: Task(collect=span)):
            notices.append(notice)
            state.collect_issued = batch.end
    freed_room = len(notices) < len(tasks) - len(in_hand)
    if freed_room and (waiting := shares.next_in_line(connection, run.project, row.driver)):
        notices.append(ledger.advance_notice(waiting))
    return notices


def _take_in(
    connection: Connection, key: RevisionKey, state: Progress, tasks: list[ledger.OpenWork], cases: int
) -> None:
    ledger.remove(connection, key.project, [each.id for each in tasks if each.outcome is not None])
    cut_short = state.interrupted
    for each in tasks:
        if each.outcome is not None:
            if not each.task.HasField("collect"):
                state.done += each.size
            elif not cut_short:
                state.collected += each.size
            stages.absorb(connection, key, state, each.outcome, cases)


def _issue(
    connection: Connection,
    key: RevisionKey,
    driver: str,
    lease: float,
    batches: Iterator[Span],
    task_for: Callable[[Span], Task],
) -> Iterator[tuple[ledger.Notice, Span]]:
    """As many of the batches as there is room for."""
    if (first := next(batches, None)) is None:
        return
    room = shares.room(connection, key.of_run, driver, ledger.topic_of(task_for(first)))
    for batch in islice(chain([first], batches), room):
        yield ledger.add(connection, key, task_for(batch), batch.end - batch.start, driver, lease), batch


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


def _begin(connection: Connection, key: RevisionKey, cases: int) -> Progress:
    """A new revision takes over from any that is still running, and works out anew what is missing."""
    ledger.remove(connection, key.project, [task.id for task in ledger.open_work(connection, key.of_run)])
    earlier = update(progress).where(key.of_run.owns(progress), progress.c.state == run_.RUN_STATE_RUNNING)
    connection.execute(earlier.values(state=run_.RUN_STATE_CANCELLED, reason="A later revision took over."))
    return stages.first_stage(read_revision(connection, key), cases)
