"""The form for a hard check: what it shows of one, and how it changes it."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.struct_pb2 import Struct

from jurybox.errors import InputError
from jurybox.suite.json_values import json_value
from jurybox_gateway.web.setup.form import Form, numbers_of, ticked
from jurybox_proto.check_pb2 import Check


class Kind(NamedTuple):
    title: str
    passes_when: str
    fields: tuple[str, ...] = ()


_TEXT = ("patterns", "case_sensitive", "whole_words")
KINDS = {
    "forbidden_text": Kind("Forbidden text", "None of some texts is in the response.", _TEXT),
    "required_text": Kind("Required text", "Each of some texts is in the response.", _TEXT),
    "placeholders": Kind("No placeholders", "No piece of an unfilled template is left."),
    "grounded_facts": Kind(
        "Grounded facts", "Every number, date, phone number and email address is in the context.", ("facts",)
    ),
    "language": Kind("Language", "The response is in the language of the case's locale."),
    "length": Kind("Length", "The response is neither too short nor too long.", ("min", "max", "unit")),
    "link_hosts": Kind("Allowed links", "Every link points to a host that you list.", ("hosts",)),
    "link_status": Kind("Working links", "Every link to a host that you list opens.", ("hosts",)),
    "citations": Kind("Citations", "Every cited id is that of a retrieved passage.", ("form", "min")),
    "expected_fields": Kind("Expected values", "Every value that the case expects is in the response."),
    "json_schema": Kind("JSON schema", "The response is JSON that satisfies a schema.", ("schema",)),
    "tool_arguments": Kind(
        "Tool arguments", "Each call's arguments satisfy its tool's schema.", ("schemas",)
    ),
    "permitted_tools": Kind("Permitted tools", "Only the tools that you list are called.", ("tools",)),
    "idempotency_keys": Kind(
        "Idempotency keys", "Each action has a key of its own, which a repeat uses again.", ("tools", "key")
    ),
    "expected_calls": Kind("Expected calls", "Every call that the case expects is made.", ("order",)),
}


def check_values(check: Check) -> dict[str, str | Sequence[str]]:
    return {
        **{name: getattr(check, name) for name in ("name", "form", "unit", "key", "order")},
        **{name: "\n".join(getattr(check, name)) for name in ("patterns", "hosts", "tools")},
        **ticked(check, "veto", "case_sensitive", "whole_words"),
        **numbers_of(check, "min", "max"),
        "facts": list(check.facts),
        "schema": _as_json(check.schema) if check.HasField("schema") else "",
        "schemas": _as_json(check.schemas) if check.HasField("schemas") else "",
    }


def _as_json(schema: Struct) -> str:
    return json.dumps(json_value(schema), indent=2, ensure_ascii=False)


def change_check(form: Form, check: Check) -> None:
    shown = Form(check_values(check))
    for name in ("name", "veto", *KINDS[check.kind].fields):
        if form.all(name) == shown.all(name):
            continue  # lines would not bring back a pattern's outer spaces
        match name:
            case "patterns" | "hosts" | "tools":
                getattr(check, name)[:] = form.lines(name)
            case "facts":
                check.facts[:] = form.all(name)
            case "veto" | "case_sensitive" | "whole_words":
                setattr(check, name, bool(form[name]))
            case "min" | "max":
                form.set_number(check, name, whole=True)
            case "schema" | "schemas":
                check.ClearField(name)
                try:
                    ParseDict(json.loads(form[name]), getattr(check, name))
                except (ValueError, RecursionError, ParseError) as error:
                    raise InputError(f"{name}: this is not a JSON object: {error}.") from None
            case _:
                setattr(check, name, form[name])
