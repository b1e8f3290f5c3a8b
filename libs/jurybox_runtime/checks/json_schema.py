"""The response is JSON that satisfies a schema."""

import json
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any, NoReturn

from jsonschema import ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from jurybox.suite.checks import schema_of
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule, outcome_of


def build(check: Check) -> Rule:
    schema, draft = schema_of(check)
    # The default registry downloads remote references. An empty one does not.
    validator = validators.extend(draft, {"uniqueItems": _unique_items})(schema, registry=Registry())  # type: ignore[no-untyped-call]

    def problems(response: str) -> Iterator[str]:
        if response.lstrip().startswith("```"):
            yield "the response is a Markdown code block, not bare JSON"
            return
        try:
            value = json.loads(response, parse_constant=_refuse)
        except ValueError as error:
            yield f"the response is not JSON: {error}"
            return
        for mismatch in islice(validator.iter_errors(value), 10):
            cause = best_match([mismatch])
            yield f"at {cause.json_path}, {cause.message}"

    def rule(record: Record) -> CheckOutcome:
        try:
            return outcome_of(problems(record.response))
        except (RecursionError, OverflowError):
            return outcome_of(doubts=["the JSON is nested too deeply, or holds too large a number, to check"])
        except Unresolvable as error:
            return outcome_of(doubts=[f"the schema refers to {error.ref}, which is never fetched"])

    return rule


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _unique_items(validator: Any, wanted: bool, value: Any, schema: Any) -> Iterator[ValidationError]:
    """jsonschema's own compares every pair of objects, which takes hours on a long array."""
    if wanted and isinstance(value, list) and len(set(map(_hashable, value))) < len(value):
        yield ValidationError("the items are not unique")


def _hashable(value: Any) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _hashable(each)) for key, each in value.items())
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return isinstance(value, bool), value  # In Python, though not in JSON, true equals 1.
