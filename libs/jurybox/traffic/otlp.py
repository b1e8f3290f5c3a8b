"""The spans and events of an OTLP JSON document, with their attributes as plain values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jurybox.records.json_text import decode
from jurybox.records.values import any_as_text, shown

_ERROR_CODES = ("2", "STATUS_CODE_ERROR")


@dataclass
class Event:
    place: str
    trace: str
    span: str
    name: str
    time: int
    attributes: dict[str, Any]
    body: Any = None


@dataclass
class Span:
    place: str
    trace: str
    id: str
    start: int
    end: int
    attributes: dict[str, Any]
    # Empty unless it failed.
    error: str = ""
    events: list[Event] = field(default_factory=list)


def is_otlp(row: dict[str, Any]) -> bool:
    return bool(row.keys() & {"resourceSpans", "resourceLogs", "resourceMetrics"})


def parts_of(document: dict[str, Any], place: str) -> Iterator[Span | Event]:
    for span in _members(document, "resourceSpans", "scopeSpans", "spans"):
        yield _span(span, place)
    for log in _members(document, "resourceLogs", "scopeLogs", "logRecords"):
        if (event := _event(log, place, log)).name.startswith("gen_ai.") and event.span:
            yield event


def _span(span: dict[str, Any], place: str) -> Span:
    trace, span_id = _id(span, "traceId"), _id(span, "spanId")
    if not (trace and span_id):
        raise ValueError(f"the span {shown(span.get('name'))} needs a traceId and a spanId.")
    place, attributes = f"{place}, span {span_id[:32]}", _attributes(span, "attributes")
    error = any_as_text(attributes.get("error.type"))
    if isinstance(status := span.get("status"), dict) and status.get("code") in _ERROR_CODES:
        error = any_as_text(status.get("message")) or error or "the call failed"
    events = [_event(event, place, span) for event in _members(span, "events")]
    start, end = _time(span, "startTimeUnixNano"), _time(span, "endTimeUnixNano")
    return Span(place, trace, span_id, start, end, attributes, error, events)


def _event(event: dict[str, Any], place: str, owner: dict[str, Any]) -> Event:
    attributes = _attributes(event, "attributes")
    name = any_as_text(event.get("eventName") or attributes.get("event.name") or event.get("name"))
    time = _time(event, "timeUnixNano") or _time(event, "observedTimeUnixNano")
    ids = _id(owner, "traceId"), _id(owner, "spanId")
    return Event(place, *ids, name, time, attributes, _value(event.get("body")))


def _members(outer: dict[str, Any], key: str, *deeper: str) -> Iterator[dict[str, Any]]:
    members = outer.get(key) or []
    if not isinstance(members, list) or not all(isinstance(member, dict) for member in members):
        raise ValueError(f"{key} must be a list of objects, but is {shown(members)}. Export it as OTLP JSON.")
    for member in members:
        yield from _members(member, *deeper) if deeper else [member]


def _id(owner: dict[str, Any], key: str) -> str:
    """Hex, in which case means nothing."""
    return any_as_text(owner.get(key)).lower()


def _time(owner: dict[str, Any], key: str) -> int:
    """A 64-bit integer, which may be written as a string or as a number."""
    text = any_as_text(owner.get(key)) or "0"
    if not (text.isdecimal() and len(text) <= 20):
        raise ValueError(f"{key} must be a whole number of nanoseconds, but is {text[:40]!r}.")
    return int(text)


def _attributes(owner: dict[str, Any], key: str) -> dict[str, Any]:
    return {any_as_text(pair.get("key")): _value(pair.get("value")) for pair in _members(owner, key)}


def _value(value: Any) -> Any:
    match value:
        case {"arrayValue": dict(array)}:
            return [_value(member) for member in _members(array, "values")]
        case {"kvlistValue": dict(pairs)}:
            return _attributes(pairs, "values")
        case {"intValue": str(digits)} if digits.removeprefix("-").isdecimal():
            return decode(str(int(digits[:21])))
        case dict():
            return next(iter(value.values()), None)
    return value
