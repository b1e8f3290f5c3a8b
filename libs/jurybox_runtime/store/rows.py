"""A run's cases and responses, as every service reads them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import orjson
from sqlalchemy import Connection, Table, select

from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import Case, CheckOutcomes, Response
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import fits, is_identical, takes_labels
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.store.tables.collector import responses
from jurybox_runtime.store.tables.gateway import cases, revisions

PAGE = 1000
# Fewer, since these come with their texts.
ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Revision:
    key: RevisionKey
    spec: RunSpec
    # False for a revision that only takes in later labels, and brings no suite or calibration rows.
    submitted: bool
    create_time: float

    @property
    def collects(self) -> bool:
        return self.submitted and not self.spec.revises


def read_revision(connection: Connection, key: RevisionKey) -> Revision:
    row = connection.execute(select(revisions).where(key.owns(revisions))).one()
    return Revision(key, RunSpec.FromString(row.spec), bool(row.submission), row.create_time)


@dataclass(frozen=True, slots=True)
class Outline:
    """What is known of a case without reading its text."""

    position: int
    locale: str
    tags: list[str]
    rubrics: list[str] | None
    item: str | None
    cause: int | None
    stopped: bool
    latency_ms: float | None
    checks: bytes
    context_source: str | None = None
    # The same for all rows that are turns of one conversation.
    conversation: str | None = None

    @property
    def identical(self) -> bool:
        """Whether it is a pair of the same response twice."""
        return is_identical(self.item or "")

    def rubrics_of(self, suite: Suite) -> list[Rubric]:
        named = (rubric for rubric in suite.rubrics if self.rubrics is None or rubric.name in self.rubrics)
        return [rubric for rubric in named if self.item is None or fits(self.item, rubric)]

    def open_to(self, rubric: Rubric) -> bool:
        """Whether judges and reviewers may label the response. Only a veto rubric sees a stopped one."""
        return self.item is not None and takes_labels(self.item, rubric) and (rubric.veto or not self.stopped)


@dataclass(frozen=True, slots=True)
class Row:
    outline: Outline
    case: Case
    response: Response | None

    @property
    def checks(self) -> CheckOutcomes:
        return CheckOutcomes.FromString(self.outline.checks)

    def record(self) -> Record:
        return answered(self.case.record, self.response or Response())


def answered(case: Record, response: Response) -> Record:
    """The case with its response. Passages that came with the response replace the case's."""
    record = Record()
    record.CopyFrom(case)
    record.all_turns = response.all_turns
    if response.cut_short:  # what the case expects might have come later
        for name in ("expected", "expected_calls", "reference"):
            record.ClearField(name)
    if response.played:
        record.history.extend(response.played[:-1])
        record.input = response.played[-1].content
    if response.HasField("rival"):
        record.response_a, record.response_b = response.rival, response.text
    elif response.HasField("text"):
        record.response = response.text
    if response.HasField("latency_ms"):
        record.latency_ms = response.latency_ms
    if response.reports_context or response.knowledge:
        del record.context[:]
        record.context.extend(response.context)
    record.tool_calls.extend(response.tool_calls)
    return record


def context_source(case: Record, response: Response) -> str | None:
    """Where the passages that `answered` gives came from, if there are any."""
    if response.reports_context or response.knowledge:
        return ("target" if response.reports_context else "knowledge") if response.context else None
    return "case" if case.context else None


_OF_CASE = cases.c["position", "locale", "tags", "rubrics"]
_OF_RESPONSE = responses.c[
    "position", "item", "cause", "stopped", "latency_ms", "checks", "context_source", "conversation"
]
_UNASKED = (0, None, None, False, None, b"", None, None, None)


def outline_pages(connection: Connection, run: RunKey) -> Iterator[list[Outline]]:
    start = 0
    while page := _paired(connection, run, range(start, start + PAGE), bodies=False):
        yield [_outline(case, response) for case, response in page]
        start += PAGE


def read_rows(connection: Connection, run: RunKey, positions: Collection[int]) -> list[Row]:
    return [
        Row(
            _outline(case, response),
            Case.FromString(case[-1]),
            None if response[-1] is None else Response.FromString(response[-1]),
        )
        for case, response in _paired(connection, run, positions, bodies=True)
    ]


def all_rows(connection: Connection, run: RunKey) -> Iterator[Row]:
    for start in count(step=ROWS_AT_ONCE):
        if not (rows := read_rows(connection, run, range(start, start + ROWS_AT_ONCE))):
            return
        yield from rows


def among(column: Any, values: Collection[int]) -> Any:
    """Always with bounds. Given only a list, PostgreSQL may read all of a run that is new to it."""
    if isinstance(values, range):
        return column.between(values.start, values.stop - 1)
    return column.between(min(values, default=0), max(values, default=0)) & column.in_(values)


def _paired(
    connection: Connection, run: RunKey, positions: Collection[int], *, bodies: bool
) -> list[tuple[Any, Any]]:
    """Not a join: PostgreSQL takes a new run for one row, and would join it in quadratic time."""

    def read(table: Table, columns: Iterable[Any]) -> Any:
        query = select(*columns, *[table.c.body] * bodies).where(
            run.owns(table), among(table.c.position, positions)
        )
        return connection.execute(query.order_by(table.c.position)).all()

    answers = {response[0]: response for response in read(responses, _OF_RESPONSE)}
    return [(case, answers.get(case[0], _UNASKED)) for case in read(cases, _OF_CASE)]


def _outline(case: Any, response: Any) -> Outline:
    position, locale, tags, rubrics = case[:4]
    return Outline(position, locale, orjson.loads(tags), rubrics and orjson.loads(rubrics), *response[1:8])
