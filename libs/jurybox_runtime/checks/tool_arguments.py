"""Each call's arguments satisfy its tool's schema."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from itertools import count
from typing import Any

from jsonschema import ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from jurybox.suite.schemas import linear_pattern, schema_in
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.json_schema import mismatches, unique_items
from jurybox_runtime.checks.rule import Rule, not_applicable, outcome_of
from jurybox_runtime.checks.tool_calls import UNREADABLE, Step, arguments_of, own_steps

# Alternatives that refer to each other multiply. Counted and not timed, so the outcome is the same anywhere.
MOST_KEYWORDS = 50_000
_keywords: ContextVar[Iterator[int]] = ContextVar("keywords")


class _TooLongError(Exception):
    pass


def build(check: Check) -> Rule:
    by_tool = {tool: _validator(*schema_in(each.struct_value)) for tool, each in check.schemas.fields.items()}

    def rule(record: Record) -> CheckOutcome:
        steps = [step for step in own_steps(record) if step.call.name in by_tool]
        if not steps:
            return not_applicable("no tool that has a schema was called")
        _keywords.set(count())
        problems: list[str] = []
        doubts = []
        for step in steps:
            try:
                problems.extend(_problems(step, by_tool[step.call.name]))
            except (_TooLongError, RecursionError, OverflowError):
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


def _validator(schema: dict[str, Any], draft: type[Validator]) -> Validator:
    keywords = {**draft.VALIDATORS, "uniqueItems": unique_items, "pattern": _pattern}
    bounded = validators.extend(draft, {name: _counted(each) for name, each in keywords.items()})  # type: ignore[no-untyped-call]
    # A reference to a root that names its draft would bring back the unbounded validator.
    schema.pop("$schema", None)
    validator: Validator = bounded(schema, registry=Registry(), format_checker=draft.FORMAT_CHECKER)
    return validator


def _counted(keyword: Callable[..., Any]) -> Callable[..., Any]:
    def counting(*arguments: Any) -> Any:
        if next(_keywords.get()) > MOST_KEYWORDS:
            raise _TooLongError
        return keyword(*arguments)

    return counting


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not linear_pattern(pattern)(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")
