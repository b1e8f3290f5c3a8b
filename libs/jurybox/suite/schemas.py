"""The JSON Schemas in a suite's checks, and the mistakes that can be found in them."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


def schema_in(struct: Struct) -> tuple[dict[str, Any], "type[Validator]"]:
    """The JSON Schema, and the validator for its draft."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for

    # A Struct's order differs between processes, and the order of keys decides which error is met first.
    text = json.dumps(MessageToDict(struct), sort_keys=True)
    # A Struct also holds every number as a float.
    schema = json.loads(text, parse_float=lambda number: json.loads(number.removesuffix(".0")))
    names_draft = isinstance(schema.get("$schema"), str)
    return schema, validator_for(schema if names_draft else {}, default=Draft202012Validator)


@lru_cache(maxsize=32)  # one pattern can take megabytes
def linear_pattern(pattern: str) -> Callable[[str], bool]:
    """Searches in linear time, which `re` does not. Raises ValueError for a pattern that cannot."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except SchemaError:
        raise ValueError(f"the pattern {pattern!r} cannot be searched for in linear time") from None


def schema_mistakes(struct: Struct) -> Iterator[str]:
    """Whatever could take unbounded time to check is a mistake too."""
    from jsonschema import SchemaError
    from referencing.exceptions import Unresolvable

    try:
        schema, validator = schema_in(struct)
        validator.check_schema(schema)
    except SchemaError as error:
        yield f"This is not a JSON Schema: at {error.json_path}, {error.message}. Correct that key."
        return
    except ValueError:
        yield "JSON has no infinity or NaN. Remove that limit."
        return
    except (RecursionError, OverflowError):
        yield "A pattern in this schema is too large to check. Simplify it."
        return
    for part, resolver in _parts(schema):
        try:
            resolver.lookup(str(part.get("$ref", "#")))
        except (Unresolvable, ValueError):
            advice = "Schemas are never fetched: put it under $defs and refer to #/$defs/NAME."
            yield f"The $ref {part['$ref']!r} is not in this schema. {advice}"
        yield from _unbounded(part, is_root=part is schema)


def _unbounded(part: dict[str, Any], *, is_root: bool) -> Iterator[str]:
    if "patternProperties" in part:
        yield "patternProperties may take unbounded time. Use propertyNames and additionalProperties."
    if "$schema" in part and not is_root:
        yield "Only the top of a schema may have $schema. Remove the inner one."
    try:
        linear_pattern(part.get("pattern", ""))
    except ValueError as error:
        yield f"In this schema, {error}. Write it without look-around or back-references."


def _parts(schema: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Any]]:
    """The schema and each one within it, with what resolves its references."""
    from referencing import Registry, Resource
    from referencing.jsonschema import DRAFT202012

    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    pending = [(root, Registry[Any]().resolver_with_root(root))]
    while pending:
        resource, resolver = pending.pop()
        pending += [(part, resolver.in_subresource(part)) for part in resource.subresources()]
        if isinstance(resource.contents, dict):
            yield resource.contents, resolver
