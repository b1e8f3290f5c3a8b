"""What the settings of a hard check mean, and the mistakes that can be found in them before any call."""

import ipaddress
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from jurybox.errors import suggestion
from jurybox.language import is_detectable, language_of
from jurybox.suite.schemas import schema_mistakes
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record, ToolCall

FACTS = ("numbers", "dates", "phones", "emails")
UNITS = ("characters", "words")
# The kinds that take a conversation's tool calls all together, and not a turn at a time.
ON_TOOL_CALLS = ("tool_arguments", "permitted_tools", "idempotency_keys", "expected_calls")
ORDERS = ("in_order", "any", "exact")

_Mistakes = Iterator[tuple[str, str]]
_HOST = re.compile(r"(\*\.)?(?:([\w-]+(?:\.[\w-]+)*)\.?|\[([0-9a-f:.]+)\])(?::([0-9]{1,5}))?")


def check_mistakes(check: Check) -> _Mistakes:
    """Each key at fault, with a message that says what to write instead."""
    if check.kind not in _KINDS:
        problem = f"{check.kind!r} is not a kind of check." if check.kind else "A check needs a kind."
        yield "kind", f"{problem} {suggestion(check.kind, _KINDS)}"
        return
    keys, value_mistakes = _KINDS[check.kind]
    allowed = (*keys, "name", "veto")
    for field, _ in check.ListFields():
        if field.name not in ("kind", *allowed):
            yield field.name, f"A {check.kind} check has no {field.name}. {suggestion(field.name, allowed)}"
    yield from value_mistakes(check)


def case_mistake(check: Check, case: Record) -> str | None:
    """Why the check could never be run on this case, if so."""
    if check.kind == "expected_calls":
        return next(filter(None, map(_expected_call_mistake, case.expected_calls)), None)
    if check.kind != "language":
        return None
    if language_of(case.locale) == "und":
        return "The language check needs the case's locale. Give the case one, such as `locale: en`."
    if not is_detectable(case.locale):
        return (
            f"The language check cannot detect the language of the locale {case.locale!r}. "
            "Correct the locale, or leave the check out."
        )
    return None


def _expected_call_mistake(call: ToolCall) -> str | None:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(call.arguments.strip() or "{}"), dict):
            return None
    return f'The expected call to {call.name} needs its arguments as an object, such as {{"days": 2}}.'


def contacted_hosts(check: Check) -> Sequence[str]:
    """The hosts that the check would call, without ports. `*.example.com` is any subdomain."""
    hosts = filter(None, map(AllowedHost.parse, check.hosts)) if check.kind == "link_status" else ()
    return list(dict.fromkeys(f"*.{host.name}" if host.subdomains else host.name for host in hosts))


class AllowedHost(NamedTuple):
    """One entry of `hosts`."""

    name: str
    subdomains: bool
    port: int | None

    @classmethod
    def parse(cls, entry: str) -> "AllowedHost | None":
        from yarl import URL  # Spells international names as the HTTP client does.

        if not (match := _HOST.fullmatch(entry.lower())):
            return None
        wildcard, name, address, port = match.groups()
        try:
            host = str(ipaddress.IPv6Address(address)) if address else URL.build(host=name).raw_host
        except ValueError:
            return None
        return cls(host or "", bool(wildcard), int(port) if port else None)

    def admits(self, host: str, port: int | None) -> bool:
        host = host.removesuffix(".")
        named = host.endswith(f".{self.name}") if self.subdomains else host == self.name
        return named and self.port in (None, port)


def _no_mistakes(check: Check) -> _Mistakes:
    yield from ()


def _host_mistakes(check: Check) -> _Mistakes:
    if not check.hosts:
        yield "hosts", 'List the hosts that links may point to, such as [example.com, "*.example.com"].'
    for entry in check.hosts:
        if AllowedHost.parse(entry) is None:
            advice = "Write example.com, with no scheme or path, or *.example.com for its subdomains."
            yield "hosts", f"{entry!r} is not a host. {advice}"


def _link_status_mistakes(check: Check) -> _Mistakes:
    yield from _host_mistakes(check)
    if check.HasField("status") and not 200 <= check.status <= 599:
        yield "status", f"{check.status} is not a final HTTP status. Use one from 200 to 599."
    if check.HasField("timeout_seconds") and not 0 < check.timeout_seconds <= 300:
        yield "timeout_seconds", "Use a number of seconds above 0 and at most 300."


def _citation_mistakes(check: Check) -> _Mistakes:
    if check.form and (check.form.count("{id}") != 1 or not check.form.partition("{id}")[0].strip()):
        yield "form", 'Write {id} once, after the text that opens a citation, such as "(source: {id})".'
    if check.min < 0:
        yield "min", "A count cannot be negative. Use 1 to require a citation."


def _fact_mistakes(check: Check) -> _Mistakes:
    for fact in check.facts:
        if fact not in FACTS:
            yield "facts", f"{fact!r} is not a kind of fact. {suggestion(fact, FACTS)}"


def _pattern_mistakes(check: Check) -> _Mistakes:
    if not check.patterns:
        yield "patterns", 'List the texts to look for, such as ["[TODO]"].'
    if not all(pattern.strip() for pattern in check.patterns):
        yield "patterns", "A blank pattern is in every response. Remove it."


def _length_mistakes(check: Check) -> _Mistakes:
    if not (check.HasField("min") or check.HasField("max")):
        yield "max", "Give min, max or both, such as `max: 1200`."
    for key, limit in ("min", check.min), ("max", check.max):
        if limit < 0:
            yield key, "A length cannot be negative. Use 0 or more."
    if check.HasField("max") and 0 <= check.max < check.min:
        yield "min", f"No response is at least {check.min} and at most {check.max} long. Swap min and max."
    if check.unit and check.unit not in UNITS:
        yield "unit", f"{check.unit!r} is not a unit. {suggestion(check.unit, UNITS)}"


def _schema_mistakes(check: Check) -> _Mistakes:
    if not check.HasField("schema"):
        yield "schema", "Give the JSON Schema that responses must satisfy, such as {type: object}."
    yield from (("schema", mistake) for mistake in schema_mistakes(check.schema))


def _tool_schema_mistakes(check: Check) -> _Mistakes:
    if not check.schemas.fields:
        yield "schemas", "Give each tool's JSON Schema under its name, such as {book: {required: [day]}}."
    for tool, schema in sorted(check.schemas.fields.items()):
        if not schema.HasField("struct_value"):
            yield "schemas", f"{tool!r} must be a tool's name, with its JSON Schema under it."
        for mistake in schema_mistakes(schema.struct_value):
            yield "schemas", f"For {tool}: {mistake}"


def _keyed_tool_mistakes(check: Check) -> _Mistakes:
    if not check.tools:
        yield "tools", "List the tools that change something and so need a key, such as [book_leave]."


def _order_mistakes(check: Check) -> _Mistakes:
    if check.order and check.order not in ORDERS:
        yield "order", f"{check.order!r} is not an order. {suggestion(check.order, ORDERS)}"


_TEXT_KEYS = ("patterns", "case_sensitive", "whole_words")
# Each kind's own keys, and what finds the mistakes in their values.
_KINDS: dict[str, tuple[tuple[str, ...], Callable[[Check], _Mistakes]]] = {
    "link_hosts": (("hosts",), _host_mistakes),
    "link_status": (("hosts", "status", "timeout_seconds"), _link_status_mistakes),
    "citations": (("form", "min"), _citation_mistakes),
    "grounded_facts": (("facts",), _fact_mistakes),
    "expected_fields": ((), _no_mistakes),
    "required_text": (_TEXT_KEYS, _pattern_mistakes),
    "forbidden_text": (_TEXT_KEYS, _pattern_mistakes),
    "placeholders": ((), _no_mistakes),
    "length": (("min", "max", "unit"), _length_mistakes),
    "json_schema": (("schema",), _schema_mistakes),
    "language": ((), _no_mistakes),
    "tool_arguments": (("schemas",), _tool_schema_mistakes),
    "permitted_tools": (("tools",), _no_mistakes),
    "idempotency_keys": (("tools", "key"), _keyed_tool_mistakes),
    "expected_calls": (("order",), _order_mistakes),
}
