"""The response is JSON that satisfies a schema."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jsonschema import ValidationError, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from jurybox.suite.schemas import schema_in
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.tool_calls import hashable, refuse_constant


def build(check: Check) -> Rule:
    schema, draft = schema_in(check.schema)
    # The default registry downloads remote references. An empty one does not.
    validator = validators.extend(draft, {"uniqueItems": unique_items})(schema, registry=Registry())  # type: ignore[no-untyped-call]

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
        try:
            return outcome_of(problems(record.response))
        except (RecursionError, OverflowError):
            return outcome_of(doubts=["the JSON is nested too deeply, or holds too large a number, to check"])
        except Unresolvable as error:
            return outcome_of(doubts=[f"the schema refers to {error.ref}, which is never fetched"])

    return rule


def mismatches(validator: Validator, value: Any) -> Iterator[str]:
    for mismatch in islice(validator.iter_errors(value), 10):
        cause = best_match([mismatch])
        yield f"at {cause.json_path}, {cause.message}"


def unique_items(validator: Any, wanted: bool, value: Any, schema: Any) -> Iterator[ValidationError]:
    """jsonschema's own compares every pair of objects, which takes hours on a long array."""
    if wanted and isinstance(value, list) and len(set(map(hashable, value))) < len(value):
        yield ValidationError("the items are not unique")
