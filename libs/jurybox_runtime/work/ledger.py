"""The table of open tasks. A worker leases a task, so a message that comes twice is worked once."""

import json
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import DecodeError
from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, or_, select, update

from jurybox_proto.bus_pb2 import Outcome, Ready, Task
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of
from jurybox_runtime.store.tables.runtime import work
from jurybox_runtime.telemetry import trace_context

Notice = tuple[Topic, Ready]

UNREAD_SECONDS = 3600

_TOPICS = {
    **dict.fromkeys(("prepare", "write", "sift", "import_golden", "approve_golden"), Topic.GENERATE),
    "collect": Topic.COLLECT,
    "screen": Topic.COLLECT,
    "probe": Topic.COLLECT,
    "sample": Topic.ANNOTATE,
    "import_labels": Topic.ANNOTATE,
    "keep_labels": Topic.ANNOTATE,
    "review": Topic.ANNOTATE,
    **dict.fromkeys(("calibrate", "probe_judges", "score", "assist", "preview"), Topic.JUDGE),
    "gate": Topic.AGGREGATE,
    "report": Topic.AGGREGATE,
}


@dataclass(frozen=True)
class Claim:
    key: RevisionKey
    task: Task
    attempt: int


@dataclass(frozen=True)
class OpenWork:
    id: str
    revision: int
    size: int
    task: Task
    outcome: Outcome | None


def advance_notice(run: RunKey, trace: Mapping[str, str] | None = None) -> Notice:
    return Topic.ADVANCE, Ready(project=run.project, run_id=run.run, trace_context=trace or trace_context())


def topic_of(task: Task) -> Topic:
    return _TOPICS[task.WhichOneof("kind") or ""]


def add(connection: Connection, key: RevisionKey, task: Task, size: int, driver: str, lease: float) -> Notice:
    """Store a task, and return the message to publish once the transaction commits."""
    topic = topic_of(task)
    ready = Ready(
        project=key.project, run_id=key.run, work_id=secrets.token_hex(8), trace_context=trace_context()
    )
    values = columns_of(key) | {
        "id": ready.work_id,
        "driver": driver,
        "topic": topic,
        "trace_context": json.dumps(dict(ready.trace_context)),
        "attempts": 0,
        "due_time": time.time() + lease,
        "stopped": False,
        "size": size,
        "done": 0,
        "notice": "",
        "task": task.SerializeToString(),
    }
    connection.execute(insert(work), values)
    return topic, ready


def claim(connection: Connection, ready: Ready, owner: str, lease: float) -> Claim | None:
    """None when the task is done, withdrawn or in live hands."""
    now = time.time()
    row = connection.execute(
        update(work)
        .where(_is(ready), work.c.outcome.is_(None), ~work.c.stopped)
        .where(or_(work.c.owner.is_(None), work.c.due_time < now))
        .values(owner=owner, due_time=now + lease, attempts=work.c.attempts + 1)
        .returning(*work.c["revision", "attempts", "task"])
    ).first()
    if row is None:
        return None
    return Claim(RevisionKey(ready.project, ready.run_id, row.revision), _task(row.task), row.attempts)


def fewest_in_other_hands(connection: Connection, ready: Ready, topic: Topic, owner: str) -> int | None:
    """Of the other workers that hold some of the run's tasks, how many the least busy holds."""
    held = select(func.count()).where(
        RunKey(ready.project, ready.run_id).owns(work),
        work.c.topic == topic,
        work.c.owner != owner,
        work.c.outcome.is_(None),
        work.c.due_time > time.time(),
    )
    return min(connection.scalars(held.group_by(work.c.owner)), default=None)


def renew(
    connection: Connection, owner: str, lease: float, states: Mapping[str, tuple[int, str]]
) -> dict[str, bool]:
    """Extend the owner's leases, and note how far each task is. Returns whether each held one is stopped."""
    held = {}
    for work_id, (done, notice) in sorted(states.items()):
        renewal = update(work).where(work.c.id == work_id, work.c.owner == owner, work.c.outcome.is_(None))
        renewal = renewal.values(due_time=time.time() + lease, done=done, notice=notice)
        if (stopped := connection.scalar(renewal.returning(work.c.stopped))) is not None:
            held[work_id] = stopped
    return held


def finish(connection: Connection, ready: Ready, owner: str, outcome: Outcome) -> None:
    done = update(work).where(_is(ready), work.c.owner == owner)
    connection.execute(done.values(outcome=outcome.SerializeToString(), notice=""))


def release(connection: Connection, ready: Ready, owner: str, *, failed: bool) -> None:
    """Hand a task back. Only a failure counts against its attempts."""
    held = update(work).where(_is(ready), work.c.owner == owner)
    connection.execute(held.values(owner=None, attempts=work.c.attempts - (0 if failed else 1)))


def open_work(connection: Connection, run: RunKey) -> list[OpenWork]:
    rows = connection.execute(
        select(*work.c["id", "revision", "size", "task", "outcome"]).where(run.owns(work))
    )
    return [OpenWork(row.id, row.revision, row.size, _task(row.task), _outcome(row.outcome)) for row in rows]


def outcome_of(connection: Connection, ready: Ready) -> Outcome | None:
    return _outcome(connection.scalar(select(work.c.outcome).where(_is(ready))))


def remove(connection: Connection, project: str, work_ids: Collection[str]) -> None:
    if work_ids:
        connection.execute(delete(work).where(work.c.project == project, work.c.id.in_(work_ids)))


def stop(connection: Connection, run: RunKey) -> None:
    """Withdraw the tasks that nobody holds, and tell the holders of the rest to make no more calls."""
    unheld = or_(work.c.owner.is_(None), work.c.due_time < time.time())
    connection.execute(delete(work).where(run.owns(work), work.c.outcome.is_(None), unheld))
    connection.execute(update(work).where(run.owns(work), ~work.c.stopped).values(stopped=True))


def overdue(connection: Connection, driver: str, lease: float) -> list[Notice]:
    """New messages for tasks whose worker died or whose message was lost."""
    now = time.time()
    # A gateway that died while it waited for an outcome has left it behind.
    unread = work.c.run == "", work.c.outcome.is_not(None), work.c.due_time < now - UNREAD_SECONDS
    connection.execute(delete(work).where(*unread))
    rows = connection.execute(
        update(work)
        .where(work.c.driver == driver, work.c.outcome.is_(None), ~work.c.stopped, work.c.due_time < now)
        .values(owner=None, due_time=now + lease)
        .returning(*work.c["topic", "project", "run", "id", "trace_context"])
    )
    return [
        (Topic(topic), Ready(project=project, run_id=run, work_id=work_id, trace_context=json.loads(trace)))
        for topic, project, run, work_id, trace in rows
    ]


def _is(ready: Ready) -> ColumnElement[bool]:
    return and_(work.c.project == ready.project, work.c.id == ready.work_id)


def _task(stored: bytes) -> Task:
    try:
        return Task.FromString(stored)
    except DecodeError:  # raising would undo a claim, and the attempt would never count
        return Task()


def _outcome(stored: Any) -> Outcome | None:
    return None if stored is None else Outcome.FromString(stored)
