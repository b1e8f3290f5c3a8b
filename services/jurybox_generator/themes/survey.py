"""One pass over a run: which failures to read, and how its cases divide into slices."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from jurybox.selection import DIMENSIONS
from jurybox.suite.settled import PAIRWISE, scale_of
from jurybox_core.digest import digest
from jurybox_generator.handbook import section_of
from jurybox_proto import item_pb2
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_PASSED
from jurybox_proto.themes_pb2 import ThemeFailure
from jurybox_runtime.store.rows import Revision, Row, among, read_rows
from jurybox_runtime.store.tables.aggregator import results

# Of vetoes, and as many of the rest, so that a rare veto is never lost in a sample.
MOST_READ = 2000
CASES_AT_ONCE = 200
_TOLD = ("retrieved", "missed")
_UNDECIDED = (item_pb2.ITEM_STATUS_SPLIT, item_pb2.ITEM_STATUS_UNSCORED, item_pb2.ITEM_STATUS_WITHHELD)


class Slice(NamedTuple):
    dimension: str
    value: str


class Test(NamedTuple):
    """A rubric or a hard check. The other is empty."""

    rubric: str = ""
    check: str = ""


@dataclass
class Unit:
    """A case, or all the turns of a conversation."""

    slices: set[Slice] = field(default_factory=set)
    # Those that it passed or failed. It could not have shown a failure of any other.
    decided: set[Test] = field(default_factory=set)


@dataclass
class Survey:
    cases: int = 0
    undecided: int = 0
    # By whether they are of a veto.
    failures: Counter[bool] = field(default_factory=Counter)
    # Without their texts, in the order of the cases.
    to_read: list[ThemeFailure] = field(default_factory=list)
    unit_at: dict[int, Unit] = field(default_factory=dict)
    _sizes: dict[frozenset[Test], Counter[Slice | None]] = field(default_factory=lambda: defaultdict(Counter))

    def count_in(self, unit: Unit) -> None:
        self._sizes[frozenset(unit.decided)].update([None, *unit.slices])

    def slice_sizes(self, tests: set[Test]) -> Counter[Slice | None]:
        """Among the units that are decided under any of the tests. None stands for all of them."""
        return sum((sizes for decided, sizes in self._sizes.items() if decided & tests), Counter())


def id_of(failure: ThemeFailure) -> str:
    return digest(str(failure.position), failure.rubric, failure.check)


def take_survey(connection: Connection, revision: Revision) -> Survey:
    survey, suite = Survey(), revision.spec.suite
    scales = {rubric.name: scale_of(rubric) for rubric in suite.rubrics if rubric.mode != PAIRWISE}
    vetoes = {Test(rubric=each.name) for each in suite.rubrics if each.veto}
    vetoes |= {Test(check=each.name or each.kind) for each in suite.checks if each.veto}
    conversations: dict[str, Unit] = defaultdict(Unit)
    drawn: dict[bool, list[tuple[str, ThemeFailure, Unit]]] = {False: [], True: []}
    for row, found in _cases(connection, revision):
        unit = conversations[row.outline.conversation] if row.outline.conversation else Unit()
        unit.slices.update(_slices(row))
        passed = {
            Test(check=each.name): each.status == CHECK_STATUS_PASSED
            for each in row.checks.outcomes
            if each.status in (CHECK_STATUS_PASSED, CHECK_STATUS_FAILED)
        }
        for name in scales.keys() & found.keys():
            survey.undecided += found[name].status in _UNDECIDED
            if (outcome := scales[name].outcome(found[name].label)) is not None:
                passed[Test(rubric=name)] = outcome
        unit.decided.update(passed)
        for test in (test for test in passed if not passed[test]):
            failure = ThemeFailure(position=row.outline.position, veto=test in vetoes, **test._asdict())
            failure.jury_only = bool(test.rubric) and found[test.rubric].status == item_pb2.ITEM_STATUS_JURY
            failure.retrieval = next((it.retrieval for it in found.values() if it.retrieval in _TOLD), "")
            survey.failures[failure.veto] += 1
            # A hash orders them at random, and alike each time that the order is resumed.
            draw = heapq.heappush if len(drawn[failure.veto]) < MOST_READ else heapq.heappushpop
            draw(drawn[failure.veto], (digest(revision.key.run, id_of(failure)), failure, unit))
        survey.cases += 1
        if not row.outline.conversation:
            survey.count_in(unit)
    for unit in conversations.values():
        survey.count_in(unit)
    for _, failure, unit in drawn[False] + drawn[True]:
        survey.to_read.append(failure)
        survey.unit_at[failure.position] = unit
    survey.to_read.sort(key=lambda each: (each.position, each.rubric, each.check))
    return survey


def _cases(connection: Connection, revision: Revision) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each with its results, by rubric."""
    for start in count(step=CASES_AT_ONCE):
        page, found = range(start, start + CASES_AT_ONCE), defaultdict[int, dict[str, Any]](dict)
        if not (rows := read_rows(connection, revision.key.of_run, page)):
            return
        query = select(results).where(revision.key.owns(results), among(results.c.position, page))
        for result in connection.execute(query):
            found[result.position][result.rubric] = result
        yield from ((row, found[row.outline.position]) for row in rows)


def _slices(row: Row) -> Iterator[Slice]:
    case = row.case.record
    yield Slice("locale", row.outline.locale)
    yield from (Slice("tag", tag) for tag in case.tags)
    yield from (Slice(name, case.fields[name]) for name in DIMENSIONS if case.fields.get(name))
    yield from (
        Slice("section", section_of(name)) for name in _passage_ids(row) if name and not name.isdigit()
    )


def _passage_ids(row: Row) -> Iterable[str]:
    """What the case says that it draws on, or failing that, what was retrieved for it."""
    case = row.case.record
    if source := case.fields.get("source"):
        return [source]
    return (passage.id for passage in case.context or row.record().context)
