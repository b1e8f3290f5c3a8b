"""Putting a case into a request. Values are filled in once, so nothing in them is ever a placeholder."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from jurybox.suite.templates import FIELD_PREFIX, PLACEHOLDER, SESSION
from jurybox_proto.record_pb2 import Record


def fill_text(
    template: str,
    case: Record,
    secrets: Mapping[str, str] | None = None,
    escape: Callable[[str], str] = str,
    session: str | None = None,
) -> str:
    def replace(found: re.Match[str]) -> str:
        if found["value"] == SESSION:
            return escape(session or "")
        value = (secrets or {}).get(found["secret"]) if found["secret"] else _value(case, found["value"])
        if value is None:
            return found[0]
        if found["value"] == "context":
            value = "\n\n".join(value)
        return escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

    return PLACEHOLDER.sub(replace, template)


def fill_tree(template: Any, case: Record, secrets: Mapping[str, str], session: str | None = None) -> Any:
    """A text that is one placeholder and nothing else takes the value's own shape, such as a list."""
    if isinstance(template, dict):
        return {name: fill_tree(child, case, secrets, session) for name, child in template.items()}
    if isinstance(template, list):
        return [fill_tree(child, case, secrets, session) for child in template]
    if not isinstance(template, str):
        return template
    whole = PLACEHOLDER.fullmatch(template)
    if whole and whole["value"]:
        return session if whole["value"] == SESSION else _value(case, whole["value"])
    return fill_text(template, case, secrets, session=session)


def _history(case: Record) -> list[dict[str, str]]:
    return [{"role": turn.role, "content": turn.content} for turn in case.history]


def _value(case: Record, name: str) -> Any:
    match name:
        case "input" | "locale" | "id":
            return getattr(case, name)
        case "history":
            return _history(case)
        case "messages":
            return [*_history(case), {"role": "user", "content": case.input}]
        case "context":
            return [passage.text for passage in case.context]
        case "tags":
            return list(case.tags)
    return case.fields.get(name.removeprefix(FIELD_PREFIX)) if name.startswith(FIELD_PREFIX) else None
