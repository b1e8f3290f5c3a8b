"""The calls that a case expects are made, in their order."""

import re
from collections.abc import Iterator, Sequence

from jurybox.records.conversations import USER
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record, ToolCall
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.tool_calls import UNREADABLE, Step, arguments_of, hashable, own_steps, shown

MOST_COMPARISONS = 100_000


def build(check: Check) -> Rule:
    def rule(record: Record) -> CheckOutcome:
        expected, steps = record.expected_calls, own_steps(record)
        if not expected:
            return not_applicable("the case expects no calls")
        if len(expected) * len(steps) > MOST_COMPARISONS:
            return outcome_of(doubts=["there are too many calls to compare"])
        return outcome_of(_problems(record, steps, check.order))

    return rule


def _problems(record: Record, steps: list[Step], order: str) -> Iterator[str]:
    expected = record.expected_calls
    fits = [
        [step.call.name == wanted.name and not _difference(wanted, step.call) for step in steps]
        for wanted in expected
    ]
    pairs = _paired(fits) if steps else {}
    spare = [step for at, step in enumerate(steps) if at not in pairs.values()]
    for number, wanted in enumerate(expected):
        if number not in pairs:
            near = next((step for step in spare if step.call.name == wanted.name), None)
            cause = f": {near} {_difference(wanted, near.call, _said_before(record, near))}" if near else ""
            yield f"expected call {number + 1} ({wanted.name}) was not made{cause}"
    if len(pairs) < len(expected):
        return
    if order == "exact":
        yield from (f"{step} was not expected" for step in spare)
    if order != "any":
        yield from _out_of_order(fits, steps)


def _paired(fits: list[list[bool]]) -> dict[int, int]:
    """As many expected calls as can be, each with a call of its own. Taking the first fit may miss some."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(fits, maximize=True)
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if fits[row][column]}


def _out_of_order(fits: list[list[bool]], steps: list[Step]) -> Iterator[str]:
    latest = -1
    for row in fits:
        if True not in row[latest + 1 :]:
            yield f"{steps[row.index(True)]} was expected after {steps[latest]}"
            return
        latest = row.index(True, latest + 1)


def _said_before(record: Record, step: Step) -> list[str]:
    """The user's messages, up to the one before that which the call answered."""
    said, calls = [], 0
    for turn in record.history:
        said += [turn.content] * (turn.role == USER)
        if (calls := calls + len(turn.tool_calls)) >= step.number:
            return said[:-1]
    return said


def _given_in(value: object, said: Sequence[str]) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
        return ""
    alone = re.compile(rf"(?<!\w)(?<!\d[.,:-]){re.escape(str(value))}(?!\w|[.,:-]\d)", re.IGNORECASE)
    turns = [number for number, message in enumerate(said, 1) if alone.search(message)]
    return f", which the user gave in turn {turns[-1]}" if turns else ""


def _difference(wanted: ToolCall, made: ToolCall, said: Sequence[str] = ()) -> str:
    """Only the arguments that the expected call gives are compared."""
    if not (asked := arguments_of(wanted)):
        return ""
    if (given := arguments_of(made)) is None:
        return UNREADABLE
    for name, value in asked.items():
        if name not in given:
            return f"has no {name}{_given_in(value, said)}"
        if hashable(given[name]) != hashable(value):
            return f"has {name} {shown(given[name])}, not {shown(value)}{_given_in(value, said)}"
    return ""
