"""The placeholders of an HTTP target: {{input}} for a case's values, and ${NAME} for a secret."""

import re
from collections.abc import Iterator
from typing import Any

from jurybox.suite.json_values import json_value
from jurybox_proto.suite_pb2 import HttpTarget, Target

# Possessive, or a long run of spaces would take hours.
PLACEHOLDER = re.compile(r"\{\{\s*+(?P<value>(?:\s*+[^{}\s]++)*+)\s*+\}\}|\$\{(?P<secret>[A-Za-z_]\w*)\}")
SESSION = "session"
CASE_VALUES = ("input", "history", "messages", "context", "locale", "id", "tags", SESSION)
FIELD_PREFIX = "fields."
PORT = "{{port}}"


def url_template(target: Target) -> str:
    return target.http.url.replace(PORT, str(target.port))


def body_template(http: HttpTarget) -> Any:
    return json_value(http.body) if http.HasField("body") else None


def method_of(http: HttpTarget) -> str:
    return http.method.upper() or ("GET" if body_template(http) is None else "POST")


def template_texts(http: HttpTarget) -> Iterator[tuple[str, str]]:
    """Every piece of text in the request, with its key."""
    yield "url", http.url.replace(PORT, "")
    for name, value in http.headers.items():
        yield f"headers.{name}", value
    yield from _texts("body", body_template(http))


def placeholders(http: HttpTarget, kind: str) -> set[str]:
    """The names of the case's values ("value") or of the secrets ("secret") that the request uses."""
    return {found[kind] for _, text in template_texts(http) for found in PLACEHOLDER.finditer(text)} - {None}


def _texts(key: str, node: Any) -> Iterator[tuple[str, str]]:
    if isinstance(node, str):
        yield key, node
    elif isinstance(node, dict):
        for name, child in node.items():
            yield from _texts(f"{key}.{name}", child)
    elif isinstance(node, list):
        for index, child in enumerate(node):
            yield from _texts(f"{key}[{index}]", child)
