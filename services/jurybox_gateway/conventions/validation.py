"""Rules for a request's fields. They go by a field's type and name, so a new field has them at once."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from jurybox.errors import refuse_fields

MOST_VIOLATIONS = 20
MAX_NAME_CHARACTERS = 2000
MAX_REQUEST_ID_CHARACTERS = 128
# A suite has rules of its own, which know its file's lines.
_CHECKED_ELSEWHERE = ("Suite", "Persona")
# Users' own text is kept in blobs, and may hold anything. All other text is a name or an id.
_CONTENT = ("Record", "Document", "GoldenEntry", "Condition")
_FREE_TEXT = ("note", "notes", "text", "search", "names", "page_token")
# A position below zero is a labelled item from outside the run.
_SIGNED = ("position",)

Rule = Callable[[Any], str]


def validate(request: Message) -> None:
    refuse_fields(islice(_violations(request), MOST_VIOLATIONS))


def _violations(message: Any) -> Iterator[tuple[str, str]]:
    for name, repeated, rule in _rules(message.DESCRIPTOR):
        if not (repeated or rule or message.HasField(name)):
            continue
        held = getattr(message, name)
        for index, value in enumerate(held if repeated else (held,)):
            for inside, problem in [("", rule(value))] if rule else _violations(value):
                if problem:
                    place = f"{name}[{index}]" if repeated else name
                    yield f"{place}.{inside}" if inside else place, problem


@cache
def _rules(message: Any) -> list[tuple[str, bool, Rule | None]]:
    """The fields that need a look. One with no rule is a message, to be looked into."""
    rules: list[tuple[str, bool, Rule | None]] = []
    for field in message.fields:
        if inner := field.message_type:
            has_own_rules = inner.name in _CHECKED_ELSEWHERE or inner.file.package != message.file.package
            if not (has_own_rules or inner.GetOptions().map_entry or message.name == "Record"):
                rules.append((field.name, field.is_repeated, None))
        elif rule := _rule(field):
            rules.append((field.name, field.is_repeated, rule))
    return rules


def _rule(field: Any) -> Rule | None:
    if field.enum_type:
        return partial(_known, field.enum_type)
    if field.type in (FieldDescriptor.TYPE_DOUBLE, FieldDescriptor.TYPE_INT32, FieldDescriptor.TYPE_INT64):
        return None if field.name in _SIGNED else _amount
    if field.name == "request_id":
        return _request_id
    is_name = field.containing_type.name not in _CONTENT and field.name not in _FREE_TEXT
    return _name if field.type == FieldDescriptor.TYPE_STRING and is_name else None


def _known(enum: Any, number: int) -> str:
    return "" if number in enum.values_by_number else f"must be one of {', '.join(enum.values_by_name)}."


def _amount(number: float) -> str:
    return "" if 0 <= number < math.inf else "must be a number of 0 or more."


def _request_id(text: str) -> str:
    if len(text) <= MAX_REQUEST_ID_CHARACTERS and text.isascii() and text.isprintable():
        return ""
    return f"must be at most {MAX_REQUEST_ID_CHARACTERS} ASCII characters, such as a UUID."


def _name(text: str) -> str:
    if len(text) <= MAX_NAME_CHARACTERS and "\0" not in text:
        return ""
    return f"must have at most {MAX_NAME_CHARACTERS:,} characters, and no NUL."
