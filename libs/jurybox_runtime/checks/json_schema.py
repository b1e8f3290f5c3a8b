"""The response is JSON that satisfies a schema."""

import json
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from itertools import count, islice
from typing import Any

from jsonschema import ValidationError, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from jurybox.suite.schemas import linear_pattern, schema_in
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.tool_calls import hashable, refuse_constant

# Alternatives that refer to each other multiply. Counted and not timed, so the outcome is the same anywhere.
MOST_KEYWORDS = 50_000
_keywords_left: ContextVar[Iterator[int]] = ContextVar("keywords_left")


class TooLongError(Exception):
    pass


def build(check: Check) -> Rule:
    validator = bounded_validator(*schema_in(check.schema))

    def problems(response: str) -> Iterator[str]:
        if response.lstrip().startswith("```"):
            yield "the response is a Markdown code block, not bare JSON"
            return
        try:
            value = json.loads(response, parse_constant=refuse_constant)
        except ValueError as error:
            yield f"the response is not JSON: {error}"
            return
        yield from mismatches(validator, value)

    def rule(record: Record) -> CheckOutcome:
        allow_keywords(MOST_KEYWORDS + len(record.response))  # a long array needs a few for each item
        try:
            return outcome_of(problems(record.response))
        except TooLongError:
            return outcome_of(doubts=["the schema takes too many steps to check on this JSON"])
        except (RecursionError, OverflowError):
            return outcome_of(doubts=["the JSON is nested too deeply, or holds too large a number, to check"])
        except Unresolvable as error:
            return outcome_of(doubts=[f"the schema refers to {error.ref}, which is never fetched"])

    return rule


def bounded_validator(schema: dict[str, Any], draft: type[Validator], *, formats: bool = False) -> Validator:
    """It raises TooLongError once it has used what `allow_keywords` gave."""
    keywords = {**draft.VALIDATORS, "uniqueItems": unique_items, "pattern": _pattern}
    bounded = validators.extend(draft, {name: _counted(each) for name, each in keywords.items()})  # type: ignore[no-untyped-call]
    # A reference to a root that names its draft would bring back the unbounded validator.
    schema.pop("$schema", None)
    # The default registry downloads remote references. An empty one does not.
    validator: Validator = bounded(
        schema, registry=Registry(), format_checker=draft.FORMAT_CHECKER if formats else None
    )
    return validator


def allow_keywords(most: int) -> None:
    _keywords_left.set(count(most, -1))


def mismatches(validator: Validator, value: Any) -> Iterator[str]:
    for mismatch in islice(validator.iter_errors(value), 10):
        cause = best_match([mismatch])
        yield f"at {cause.json_path}, {cause.message}"


def unique_items(validator: Any, wanted: bool, value: Any, schema: Any) -> Iterator[ValidationError]:
    """jsonschema's own compares every pair of objects, which takes hours on a long array."""
    if wanted and isinstance(value, list) and len(set(map(hashable, value))) < len(value):
        yield ValidationError("the items are not unique")


def _counted(keyword: Callable[..., Any]) -> Callable[..., Any]:
    def counting(*arguments: Any) -> Any:
        if next(_keywords_left.get()) < 0:
            raise TooLongError
        return keyword(*arguments)

    return counting


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not linear_pattern(pattern)(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")
