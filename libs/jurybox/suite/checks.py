"""What the settings of a hard check mean, and the mistakes that can be found in them before any call."""

import ipaddress
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from jurybox.errors import suggestion
from jurybox.language import is_detectable, language_of
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

FACTS = ("numbers", "dates", "phones", "emails")
UNITS = ("characters", "words")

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


def schema_of(check: Check) -> tuple[dict[str, Any], "type[Validator]"]:
    """The check's JSON Schema, and the validator for its draft."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for

    # A Struct's order differs between processes, and the order of keys decides which error is met first.
    text = json.dumps(MessageToDict(check.schema), sort_keys=True)
    # A Struct also holds every number as a float.
    schema = json.loads(text, parse_float=lambda number: json.loads(number.removesuffix(".0")))
    names_draft = isinstance(schema.get("$schema"), str)
    return schema, validator_for(schema if names_draft else {}, default=Draft202012Validator)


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
    from jsonschema import SchemaError

    if not check.HasField("schema"):
        yield "schema", "Give the JSON Schema that responses must satisfy, such as {type: object}."
        return
    try:
        schema, validator = schema_of(check)
        validator.check_schema(schema)
    except SchemaError as error:
        yield "schema", f"This is not a JSON Schema: at {error.json_path}, {error.message}. Correct that key."
    except ValueError:
        yield "schema", "JSON has no infinity or NaN. Remove that limit."
    else:
        for reference in _dangling_references(schema):
            advice = "Schemas are never fetched: put it under $defs and refer to #/$defs/NAME."
            yield "schema", f"The $ref {reference!r} is not in this schema. {advice}"


def _dangling_references(schema: dict[str, Any]) -> Iterator[str]:
    from referencing import Registry, Resource
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    root = Resource.from_contents(schema, default_specification=DRAFT202012)
    pending = [(root, Registry[Any]().resolver_with_root(root))]
    while pending:
        resource, resolver = pending.pop()
        pending += [(part, resolver.in_subresource(part)) for part in resource.subresources()]
        if isinstance(resource.contents, dict) and "$ref" in resource.contents:
            try:
                resolver.lookup(str(resource.contents["$ref"]))
            except (Unresolvable, ValueError):
                yield resource.contents["$ref"]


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
}
