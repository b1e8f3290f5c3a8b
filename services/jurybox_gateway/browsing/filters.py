"""An ItemFilter as conditions on the results table. Each finds exactly what the report counts."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    and_,
    cast,
    false,
    func,
    or_,
    select,
    tuple_,
)

from jurybox.errors import InputError, suggestion
from jurybox.suite.settled import scale_of
from jurybox_core import retrieval
from jurybox_proto import check_pb2, item_pb2
from jurybox_proto.browsing_pb2 import ItemFilter
from jurybox_proto.check_pb2 import CheckOutcome
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.collector import responses

Condition = ColumnElement[bool]

_STATUSES = {
    "human": item_pb2.ITEM_STATUS_HUMAN,
    "jury": item_pb2.ITEM_STATUS_JURY,
    "split": item_pb2.ITEM_STATUS_SPLIT,
    "unscored": item_pb2.ITEM_STATUS_UNSCORED,
    "withheld": item_pb2.ITEM_STATUS_WITHHELD,
}
_FINDINGS = {
    "passed": check_pb2.CHECK_STATUS_PASSED,
    "failed": check_pb2.CHECK_STATUS_FAILED,
    "not_applicable": check_pb2.CHECK_STATUS_NOT_APPLICABLE,
}
WORDS: Mapping[str, tuple[str, ...]] = {
    "outcome": ("passed", "failed", "not_applicable", "stopped", "undecided"),
    "status": tuple(_STATUSES),
    "case": ("passed", "failed", "undecided", "stopped", "vetoed", "unanswered"),
    "check_status": ("failed", "unscored", "passed", "not_applicable"),
    "disagreement": ("judges", "reviewers"),
    "retrieval": retrieval.FINDINGS,
}
MAX_FILTER_CHARACTERS = 1000


def check_filter(wanted: ItemFilter) -> None:
    for field, value in wanted.ListFields():
        name = field.name
        if name in WORDS and value not in WORDS[name]:
            raise InputError(
                f"The filter has no {name} {value[:40]!r}. {suggestion(value[:40], WORDS[name])}"
            )
        if len(value) > MAX_FILTER_CHARACTERS:
            raise InputError(
                f"The filter's {name} has over {MAX_FILTER_CHARACTERS:,} characters. Shorten it."
            )
        if "\0" in value and name not in ("text", "tag"):
            raise InputError(f"The filter's {name} holds a NUL character, which no name does. Remove it.")


def tells_votes(wanted: ItemFilter) -> bool:
    """Whether an item's being listed says something of how it was judged or labelled."""
    return bool(
        wanted.outcome not in ("", "stopped")
        or wanted.case not in ("", "stopped", "unanswered")
        or wanted.status
        or wanted.disagreement
        or wanted.judge
    )


class Conditions:
    def __init__(self, connection: Connection, key: RevisionKey, suite: Suite, *, has_planted: bool) -> None:
        self._key = key
        self._suite = suite
        self._find = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
        # An audit's planted failures test the judges, but the application never said them.
        self._counted = [key.owns(results), *[~self._marked(marks.c.planted)] * has_planted]

    def of(self, wanted: ItemFilter) -> Iterator[Condition]:
        yield from self._counted
        if wanted.rubric:
            yield results.c.rubric == wanted.rubric
        if wanted.locale:
            yield results.c.locale == wanted.locale
        if wanted.outcome:
            yield self._outcome(wanted.outcome)
        if wanted.status:
            yield and_(results.c.status == _STATUSES[wanted.status], ~self._stopped())
        if wanted.tag:
            tag = json.dumps(wanted.tag)
            places = (f"{before}{tag}{after}" for before in ("[", '", ') for after in ("]", ', "'))
            yield and_(*(self._any_in(results.c.tags, *parts) for parts in ([tag], places)))
        if wanted.disagreement:
            yield results.c.disagreement if wanted.disagreement == "judges" else self._reviewers_differ()
        if wanted.check:
            yield self._check(wanted.check, wanted.check_status or "failed")
        if wanted.retrieval:
            yield results.c.retrieval == wanted.retrieval
        if wanted.case:
            yield self._case(wanted.case)

    def _outcome(self, outcome: str) -> Condition:
        if outcome == "stopped":
            return self._stopped()
        if outcome == "undecided":
            return and_(results.c.label.is_(None), results.c.rubric != "", ~self._stopped())
        result = {"passed": True, "failed": False, "not_applicable": None}[outcome]
        return and_(_labelled(list(self._suite.rubrics), result), ~self._stopped())

    def _stopped(self) -> Condition:
        """A veto rubric judges a stopped response too, so there only the response can tell."""
        if self._suite.checks and any(rubric.veto for rubric in self._suite.rubrics):
            return self._answered_with(responses.c.stopped)
        return results.c.status == item_pb2.ITEM_STATUS_STOPPED

    def _case(self, outcome: str) -> Condition:
        rubrics, checks = list(self._suite.rubrics), self._suite.checks
        if outcome == "stopped":
            return self._stopped()
        if outcome == "unanswered":
            return results.c.item.is_(None)
        if outcome == "vetoed":
            by_rubric = self._case_has(_labelled([each for each in rubrics if each.veto], False))
            return or_(by_rubric, *(self._check(each.name, "failed") for each in checks if each.veto))
        failed, unlabelled = _labelled(rubrics, False), results.c.label.is_(None) & (results.c.rubric != "")
        if outcome == "failed":
            return or_(self._stopped(), self._case_has(failed))
        # It has a response, and every check could tell.
        checked = [responses.c.item.is_not(None), *(self._found(each.name, *_FINDINGS) for each in checks)]
        if outcome == "passed":
            return ~self._case_has(failed | unlabelled) & self._answered_with(~responses.c.stopped, *checked)
        unsure = self._case_has(unlabelled) | ~self._answered_with(*checked)
        return and_(unsure, ~self._stopped(), ~self._case_has(failed))

    def _check(self, name: str, finding: str) -> Condition:
        if all(check.name != name for check in self._suite.checks):
            return false()
        if finding == "unscored":  # as is a response that was never checked, or never given
            return ~self._answered_with(self._found(name, *_FINDINGS))
        return self._answered_with(self._found(name, finding))

    def _found(self, check: str, *findings: str) -> Condition:
        """A stored outcome begins with its name and status, so the database can look for those bytes."""
        starts = (CheckOutcome(name=check, status=_FINDINGS[each]).SerializeToString() for each in findings)
        return self._any_in(responses.c.checks, *starts)

    def _reviewers_differ(self) -> Condition:
        options = {option for rubric in self._suite.rubrics for option in rubric.options}
        given = [cast(self._any_in(marks.c.human, f'": {json.dumps(each)}'), Integer) for each in options]
        return self._marked(sum(given[1:], given[0]) > 1) if given else false()

    def _any_in(self, column: ColumnElement[object], *parts: str | bytes) -> Condition:
        return or_(*(self._find(column, part) > 0 for part in parts))

    def _case_has(self, condition: Condition) -> Condition:
        cases = select(results.c.position).where(*self._counted, condition)
        return _within(results.c.position, cases.correlate(None))

    def _answered_with(self, *conditions: Condition) -> Condition:
        cases = select(responses.c.position).where(self._key.of_run.owns(responses), *conditions)
        return _within(results.c.position, cases)

    def _marked(self, condition: Condition) -> Condition:
        found = select(marks.c.slot, marks.c.rubric).where(self._key.owns(marks), condition)
        return _within(tuple_(results.c.position, results.c.rubric), found)


def _labelled(rubrics: list[Rubric], result: bool | None) -> Condition:
    def under(rubric: Rubric) -> Condition:
        scale = scale_of(rubric)
        options = [option for option in scale.options if scale.outcome(option) is result]
        return and_(results.c.rubric == rubric.name, results.c.label.in_(options))

    return or_(false(), *map(under, rubrics))


def _within(column: ColumnElement[Any], found: Select[Any]) -> Condition:
    """`IS TRUE` has PostgreSQL hash the subquery. A bare IN becomes a join, which may take quadratic time."""
    return column.in_(found).is_(True)
