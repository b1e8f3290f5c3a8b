"""The tool calls of a whole conversation, as the checks on them read and name them."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NoReturn

from jurybox.records.conversations import own_calls
from jurybox_proto.record_pb2 import Record, ToolCall

UNREADABLE = "has arguments that are not a JSON object"


@dataclass(frozen=True)
class Step:
    number: int
    call: ToolCall
    # False for a call in a history that the case gives, which the target never made.
    own: bool

    def __str__(self) -> str:
        return f"call {self.number} ({self.call.name})"


def steps_of(record: Record) -> list[Step]:
    calls = [*(call for turn in record.history for call in turn.tool_calls), *record.tool_calls]
    given = len(calls) - len(own_calls(record))
    return [Step(number, call, number > given) for number, call in enumerate(calls, 1)]


def own_steps(record: Record) -> list[Step]:
    return [step for step in steps_of(record) if step.own]


def arguments_of(call: ToolCall) -> dict[str, Any] | None:
    """None if they are not a JSON object. A call with none has an empty one."""
    try:
        arguments = json.loads(call.arguments.strip() or "{}", parse_constant=refuse_constant)
        hashable(arguments)
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def refuse_constant(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def hashable(value: Any) -> Hashable:
    """Equal for JSON values that are equal, whatever the order of their keys."""
    if isinstance(value, dict):
        return frozenset((key, hashable(each)) for key, each in value.items())
    if isinstance(value, list):
        return tuple(map(hashable, value))
    return isinstance(value, bool), value  # In Python, though not in JSON, true equals 1.


def shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
