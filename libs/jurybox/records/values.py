"""Reads the parts of a record from JSON values. Each raises ValueError with the cause and the next step."""

import re
from collections.abc import Mapping
from typing import Any

from jurybox.errors import suggestion
from jurybox.records.json_text import encode, well_formed
from jurybox_proto.record_pb2 import Passage, Scenario, ToolCall, Turn

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ROLES = ("user", "assistant", "system", "tool")
_SCENARIO_KEYS = ("persona", "goal", "max_turns", "lines")


def any_as_text(value: Any) -> str:
    """Text as it is, null as empty, and anything else as JSON."""
    if isinstance(value, str):
        return well_formed(value)
    return "" if value is None else encode(value)


def as_text(value: Any, what: str) -> str:
    """A single value as text."""
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, dict | list):
        raise ValueError(f"{what} must be text, but is {shown(value)}. Give a single value.")
    return any_as_text(value)


def as_name(value: Any, what: str) -> str:
    """An id, tag or name: trimmed, and safe to print and to store as a key."""
    name = as_text(value, what).strip()
    if not name.isprintable() and _CONTROL.search(name):
        raise ValueError(f"{what} holds a line break or control character: {name[:60]!r}. Remove it.")
    return name


def shown(value: Any) -> str:
    """The start of a value, for a message."""
    text = encode(value)
    return text if len(text) <= 60 else f"{text[:60]}..."


def passages(value: Any) -> list[Passage]:
    """From a string, a list of strings, or objects with text/content/page_content and id/doc_id/source."""
    return [_passage(member) for member in _members(value)]


def tool_calls(value: Any) -> list[ToolCall]:
    """From objects with name, arguments and result, or OpenAI's `{"function": {"name", "arguments"}}`."""
    return [_tool_call(member) for member in _members(value)]


def turns(value: Any) -> list[Turn]:
    """From objects with role and content, and any tool_calls."""
    return [_turn(member) for member in _members(value)]


def scenario(parts: Mapping[str, Any]) -> Scenario:
    """From an object with a persona, a goal and max_turns, or with the user's lines."""
    for key in sorted(parts.keys() - set(_SCENARIO_KEYS)):
        raise ValueError(f"{key[:60]!r} is no part of a scenario. {suggestion(key, _SCENARIO_KEYS)}")
    return Scenario(
        persona=as_text(parts.get("persona"), "scenario.persona"),
        goal=as_text(parts.get("goal"), "scenario.goal"),
        max_turns=_count(parts.get("max_turns"), "scenario.max_turns") or 0,
        lines=[as_text(line, "a line of a scenario") for line in _members(parts.get("lines"))],
    )


def _count(value: Any, what: str) -> int | None:
    text = as_text(value, what).strip()
    if text and not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError(f"{what} cannot be {text[:60]!r}. Write a whole number.")
    return int(text) if text else None


def _members(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def _first(members: Mapping[str, Any], *keys: str) -> Any:
    return next((members[key] for key in keys if members.get(key) is not None), None)


def _passage(value: Any) -> Passage:
    # A decoded number is a subclass of str, and no passage.
    if type(value) is str:
        return Passage(text=well_formed(value))
    if isinstance(value, dict):
        name = _first(value, "id", "doc_id", "source")
        text = _first(value, "text", "content", "page_content")
        if text is not None:
            return Passage(id=as_name(name, "a passage's id"), text=as_text(text, "a passage's text"))
    raise ValueError(
        f"{shown(value)} is not a passage. Give text, or an object with 'text', 'content' or 'page_content'."
    )


def _tool_call(value: Any) -> ToolCall:
    call = value.get("function", value) if isinstance(value, dict) else None
    if not isinstance(call, dict) or not (name := as_name(call.get("name"), "a tool's name")):
        raise ValueError(f"{shown(value)} is not a tool call. Give an object with 'name' and 'arguments'.")
    return ToolCall(
        name=name,
        arguments=any_as_text(_first(call, "arguments", "args", "input")),
        result=any_as_text(_first(value, "result", "output", "response")),
    )


def _turn(value: Any) -> Turn:
    if not isinstance(value, dict) or "role" not in value or not value.keys() & {"content", "tool_calls"}:
        raise ValueError(f"{shown(value)} is not a turn. Give an object with 'role' and 'content'.")
    role = as_name(value["role"], "a turn's role").lower()
    if role not in _ROLES:
        raise ValueError(f"{role[:60]!r} is not a role in a history. {suggestion(role, _ROLES)}")
    return Turn(
        role=role,
        content=as_text(value.get("content"), "a turn's content"),
        tool_calls=tool_calls(value.get("tool_calls")),
        passages=_count(value.get("passages"), "a turn's passages"),
    )
