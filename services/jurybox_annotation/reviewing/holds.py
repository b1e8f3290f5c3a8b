"""Which items each reviewer has been handed, and what they did with them."""

import time
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, func, select

from jurybox_annotation import drawing
from jurybox_annotation.reviewing.workplace import Entry
from jurybox_proto.review_pb2 import Shown
from jurybox_runtime.store.statements import RunKey, columns_of, insert_or_replace
from jurybox_runtime.store.tables.annotation import holds

# A reviewer may take this many times as long over an item as a worker may be silent: ten minutes by default.
LEASES_PER_HOLD = 30


class State(StrEnum):
    HELD = "held"
    SKIPPED = drawing.SKIPPED
    LABELLED = "labelled"


@dataclass
class Hold:
    queue: int
    entry: Entry
    shown: Shown
    state: State = State.HELD


class Holds:
    """One reviewer's, in one run."""

    def __init__(self, connection: Connection, run: RunKey, reviewer: str, lease_seconds: float) -> None:
        self._connection = connection
        self._run = run
        self._reviewer = reviewer.casefold()
        self._lapsed_before = time.time() - LEASES_PER_HOLD * lease_seconds

    def find(self, position: int, rubric: str, *queues: int) -> Hold | None:
        """The latest, in any of those queues."""
        return self._latest(holds.c.queue.in_(queues), holds.c.position == position, holds.c.rubric == rubric)

    def in_hand(self, queue: int) -> Hold | None:
        return self._latest(holds.c.queue == queue, *self._live())

    def last_step(self, queue: int) -> Hold | None:
        return self._latest(holds.c.queue == queue, holds.c.state != State.HELD)

    def skipped(self, queue: int) -> set[tuple[int, str]]:
        return set(self._counts(queue, holds.c.reviewer == self._reviewer, holds.c.state == State.SKIPPED))

    def held_by_others(self, queue: int) -> Counter[tuple[int, str]]:
        return self._counts(queue, holds.c.reviewer != self._reviewer, *self._live())

    def labelled(self, queue: int, *, by_anyone: bool = False) -> int:
        whose = [self._run.owns(holds)] if by_anyone else self._mine()
        query = select(func.count()).where(*whose, holds.c.queue == queue, holds.c.state == State.LABELLED)
        return self._connection.execute(query).scalar_one()

    def save(self, hold: Hold) -> None:
        own = {
            "queue": hold.queue,
            "reviewer": self._reviewer,
            "state": hold.state,
            "update_time": time.time(),
        }
        row = columns_of(self._run) | hold.entry._asdict() | own | {"shown": hold.shown.SerializeToString()}
        self._connection.execute(insert_or_replace(self._connection, holds), row)

    def note_shown(self, hold: Hold) -> None:
        """It keeps its place among the reviewer's steps."""
        this = (
            holds.c.queue == hold.queue,
            holds.c.position == hold.entry.position,
            holds.c.rubric == hold.entry.rubric,
        )
        self._connection.execute(
            holds.update().where(*self._mine(), *this).values(shown=hold.shown.SerializeToString())
        )

    def let_go(self, queue: int, state: State = State.HELD) -> None:
        """Put them back in the queue. The rows stay, since they say what the reviewer has seen."""
        chosen = (*self._mine(), holds.c.queue == queue, holds.c.state == state)
        self._connection.execute(holds.update().where(*chosen).values(state=State.HELD, update_time=0))

    def _mine(self) -> list[Any]:
        return [self._run.owns(holds), holds.c.reviewer == self._reviewer]

    def _live(self) -> list[Any]:
        return [holds.c.state == State.HELD, holds.c.update_time > self._lapsed_before]

    def _counts(self, queue: int, *conditions: Any) -> Counter[tuple[int, str]]:
        query = select(holds.c.position, holds.c.rubric).where(self._run.owns(holds), holds.c.queue == queue)
        return Counter(
            (position, rubric) for position, rubric in self._connection.execute(query.where(*conditions))
        )

    def _latest(self, *conditions: Any) -> Hold | None:
        query = select(holds).where(*self._mine(), *conditions).order_by(holds.c.update_time.desc())
        row = self._connection.execute(query.limit(1)).first()
        if row is None:
            return None
        entry = Entry._make(getattr(row, name) for name in Entry._fields)
        return Hold(row.queue, entry, Shown.FromString(row.shown), State(row.state))
