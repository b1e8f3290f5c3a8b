"""A logged call's messages as turns. Each function raises ValueError for what it cannot read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jurybox.records.conversations import ASSISTANT, USER
from jurybox.records.values import any_as_text, as_name, shown
from jurybox_core.actions import is_error

SYSTEM, TOOL = "system", "tool"
# Matching results to calls, and calls to each other, takes time in the square of this.
MAX_PARTS = 10_000
_ROLES = {
    **dict.fromkeys(("system", "developer"), SYSTEM),
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("assistant", "ai", "model"), ASSISTANT),
    **dict.fromkeys(("tool", "function"), TOOL),
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_CALLS = ("tool_call", "server_tool_call", "tool_use", "function_call")
_RESULTS = ("tool_call_response", "server_tool_call_response", "tool_result", "function_call_output")
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")


@dataclass
class Call:
    id: str
    name: str
    arguments: str
    result: str = ""


@dataclass
class Said:
    """All that one side says before the other speaks."""

    role: str
    texts: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    # Whether a tool was called and nothing has been said since.
    unfinished: bool = False
    attachments: int = 0


@dataclass
class Exchange:
    """One logged call: what the model was sent, and then its answer."""

    place: str
    conversation: str = ""
    start: int = 0
    end: int = 0
    system: list[str] = field(default_factory=list)
    turns: list[Said] = field(default_factory=list)
    # Whether it is one of several branches of its conversation.
    forked: bool = False
    parts: int = field(default=0, compare=False)

    def add(self, messages: Any, role: str = "") -> None:
        """`role` is that of messages that name none."""
        for message in listed(messages):
            self._add_message(
                {"role": role or USER, "content": message} if isinstance(message, str) else message, role
            )

    def _add_message(self, message: Any, role: str) -> None:
        if not isinstance(message, dict):
            raise ValueError(f"{shown(message)} is not a message. Give an object with 'role' and 'content'.")
        if message.get("type") in (*_CALLS, *_RESULTS, *_THOUGHTS):  # as the Responses API lists them
            message = {"role": ASSISTANT, "content": [message]}
        named = any_as_text(message.get("role")).strip().lower() or role
        if named not in _ROLES:
            raise ValueError(f"the message {shown(message)} needs the role system, user, assistant or tool.")
        parts = list(_parts(message))
        self.parts += len(parts) or 1
        if self.parts > MAX_PARTS:
            raise ValueError(f"the call has more than {MAX_PARTS:,} messages and tool calls. Leave it out.")
        if _ROLES[named] == TOOL and not any(part.get("type") in _RESULTS for part in parts):
            self._add_result({**message, "response": message.get("content", message.get("parts"))})
            return
        for part in parts:
            self._add_part(_ROLES[named], part)

    def _add_part(self, role: str, part: dict[str, Any]) -> None:
        kind = part.get("type") or "text"
        if kind in _CALLS:
            said = self._turn(ASSISTANT)
            said.calls.append(_call(part))
            said.unfinished = True
        elif kind in _RESULTS:
            self._add_result(part)
        elif kind not in _THOUGHTS and role != TOOL:
            text = _text(part) if kind in _TEXTS else _marker(part)
            if role == SYSTEM:
                self.system.append(text)
            elif text.strip():
                said = self._turn(role)
                said.texts.append(text)
                said.attachments += kind not in _TEXTS
                said.unfinished = False

    def _add_result(self, part: dict[str, Any]) -> None:
        call_id = any_as_text(first(part, "tool_call_id", "tool_use_id", "call_id", "id"))
        waiting = [call for call in self.turns[-1].calls if not call.result] if self.turns else []
        fitting = (call for call in waiting if not (call_id and call.id) or call.id == call_id)
        if call := next(fitting, None):
            result = _result(
                first(part, "response", "result", "output", "content", "server_tool_call_response")
            )
            call.result = as_error(result) if part.get("is_error") else result

    def _turn(self, role: str) -> Said:
        if not self.turns or self.turns[-1].role != role:
            self.turns.append(Said(role))
        return self.turns[-1]


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def first(members: dict[str, Any], *keys: str) -> Any:
    return next((members[key] for key in keys if members.get(key) is not None), None)


def as_error(result: str) -> str:
    return result if is_error(result) else f"Error: {result}"


def _parts(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for part in (*listed(first(message, "parts", "content")), *listed(message.get("refusal"))):
        yield part if isinstance(part, dict) else {"text": part}
    for call in (*listed(message.get("tool_calls")), *listed(message.get("function_call"))):
        if not isinstance(call, dict):
            raise ValueError(f"{shown(call)} is not a tool call. Give an object with 'name' and 'arguments'.")
        yield {**call, "type": "tool_call"}


def _call(part: dict[str, Any]) -> Call:
    inner = first(part, "function", "custom")
    call = inner if isinstance(inner, dict) else part
    if not (name := as_name(call.get("name"), "a tool's name")):
        raise ValueError(f"the tool call {shown(part)} has no name.")
    arguments = any_as_text(first(call, "arguments", "input", "server_tool_call"))
    return Call(any_as_text(first(part, "call_id", "id")), name, arguments)


def _text(part: dict[str, Any]) -> str:
    return any_as_text(first(part, "text", "content", "refusal"))


def _marker(part: dict[str, Any]) -> str:
    kind = any_as_text(first(part, "modality", "type"))[:40]
    return f"[{kind.removeprefix('input_').removesuffix('_url')}]"


def _result(value: Any) -> str:
    parts = value if isinstance(value, list) else ()
    if parts and all(isinstance(part, dict) and part.get("type") in _TEXTS for part in parts):
        return "\n".join(map(_text, parts))
    return any_as_text(value)
