"""Each call's arguments satisfy its tool's schema."""

from collections.abc import Iterator

from jsonschema.protocols import Validator
from referencing.exceptions import Unresolvable

from jurybox.suite.schemas import schema_in
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.json_schema import (
    MOST_KEYWORDS,
    TooLongError,
    allow_keywords,
    bounded_validator,
    mismatches,
)
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.tool_calls import UNREADABLE, Step, arguments_of, own_steps


def build(check: Check) -> Rule:
    by_tool = {
        tool: bounded_validator(*schema_in(each.struct_value), formats=True)
        for tool, each in check.schemas.fields.items()
    }

    def rule(record: Record) -> CheckOutcome:
        steps = [step for step in own_steps(record) if step.call.name in by_tool]
        if not steps:
            return not_applicable("no tool that has a schema was called")
        allow_keywords(MOST_KEYWORDS)
        problems: list[str] = []
        doubts = []
        for step in steps:
            try:
                problems.extend(_problems(step, by_tool[step.call.name]))
            except (TooLongError, RecursionError, OverflowError):
                doubts.append(f"{step} has arguments that are too large or too deep to check")
            except Unresolvable as error:
                doubts.append(f"{step} has a schema that refers to {error.ref}, which is never fetched")
        return outcome_of(problems, doubts)

    return rule


def _problems(step: Step, validator: Validator) -> Iterator[str]:
    if (arguments := arguments_of(step.call)) is None:
        yield f"{step} {UNREADABLE}"
    else:
        yield from (f"{step}: {mismatch}" for mismatch in mismatches(validator, arguments))
