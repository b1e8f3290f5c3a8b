"""Where a revision stands. Its responses are collected beside its stages, and not as one of them."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import Connection, select

from jurybox_aggregator.shares import WINDOW
from jurybox_proto import run_pb2 as run_
from jurybox_proto.bus_pb2 import Ending, Plan, Span
from jurybox_runtime.store.statements import RevisionKey, columns_of, insert_or_replace
from jurybox_runtime.store.tables.aggregator import progress

BATCH = 50
# A model's default concurrency, so that each replica gets through its batch in one round of calls.
SMALLEST_BATCH = 16
_TESTING_STAGES = (run_.STAGE_CALIBRATING, run_.STAGE_PROBING)


@dataclass
class Progress:
    state: run_.RunState.ValueType = run_.RUN_STATE_RUNNING
    reason: str = ""
    # STAGE_COLLECTING has no tasks of its own: it waits until every response is in.
    stage: run_.Stage.ValueType = run_.STAGE_UNSPECIFIED
    issued: int = 0
    # Where the batches before `issued` start that still wait for their responses.
    passed_over: list[int] = field(default_factory=list)
    done: int = 0
    total: int = 0
    to_collect: int = 0
    collect_issued: int = 0
    collected: int = 0
    ending: Ending | None = None
    plan: Plan = field(default_factory=Plan)

    def enter(self, stage: run_.Stage.ValueType, total: int = 1) -> None:
        self.stage, self.issued, self.done, self.total = stage, 0, 0, total
        self.passed_over = []

    def stage_batches(self, collecting: Container[int], *, on_a_server: bool) -> Iterator[Span]:
        """Those that can be issued."""
        if self.plan.early and self.stage == run_.STAGE_SCORING:
            # A slow response holds up the scoring of its own batch alone.
            collected = range(self.issued, min(self.collect_issued, self.total), BATCH)
            starts = chain(tuple(self.passed_over), collected)
            return (_batch(start, self.total) for start in starts if start not in collecting)
        size = BATCH
        if on_a_server and self.stage in _TESTING_STAGES:  # few items, for which all scoring waits
            size = min(BATCH, max(SMALLEST_BATCH, math.ceil(self.total / WINDOW)))
        return (_batch(start, self.total, size) for start in range(self.issued, self.total, size))

    def note_issued(self, batch: Span) -> None:
        if batch.start < self.issued:
            self.passed_over.remove(batch.start)
        else:
            self.passed_over += range(self.issued, batch.start, BATCH)
            self.issued = batch.end

    def collect_batches(self) -> Iterator[Span]:
        return (
            _batch(start, self.to_collect) for start in range(self.collect_issued, self.to_collect, BATCH)
        )

    @property
    def running(self) -> bool:
        return self.state == run_.RUN_STATE_RUNNING

    @property
    def interrupted(self) -> bool:
        return self.stage != run_.STAGE_REPORTING and bool(self.ending or self.plan.changed_models)

    @property
    def stage_is_issued(self) -> bool:
        waiting = self.stage == run_.STAGE_COLLECTING and self.collected < self.to_collect
        return self.issued >= self.total and not (self.passed_over or waiting)


def _batch(start: int, total: int, size: int = BATCH) -> Span:
    return Span(start=start, end=min(start + size, total))


def read_progress(connection: Connection, key: RevisionKey) -> Progress | None:
    query = select(*progress.c[tuple(Progress.__dataclass_fields__)]).where(key.owns(progress))
    if (row := connection.execute(query).first()) is None:
        return None
    state = Progress(*row)
    state.passed_over = [int(start) for start in row.passed_over.split()]
    state.ending = None if row.ending is None else Ending.FromString(row.ending)
    state.plan = Plan.FromString(row.plan)
    return state


def write_progress(connection: Connection, key: RevisionKey, state: Progress) -> None:
    packed = {
        "passed_over": " ".join(map(str, state.passed_over)),
        "ending": state.ending and state.ending.SerializeToString(),
        "plan": state.plan.SerializeToString(),
    }
    connection.execute(insert_or_replace(connection, progress), columns_of(key) | vars(state) | packed)
