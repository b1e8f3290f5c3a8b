"""A tool call in a form that people who never read JSON can follow."""

from typing import NamedTuple

from jurybox.records.json_text import decode
from jurybox.records.values import any_as_text
from jurybox_core.actions import is_error
from jurybox_proto.record_pb2 import ToolCall

# Past this, the JSON is shown as it is, in one piece.
MAX_LINES = 20


class StepView(NamedTuple):
    arguments: list[tuple[str, str]]
    result: list[tuple[str, str]]
    failed: bool


def step_view(call: ToolCall) -> StepView:
    return StepView(_lines(call.arguments), _lines(call.result), is_error(call.result))


def _lines(text: str) -> list[tuple[str, str]]:
    """An object's names and values. Anything else is one value with no name."""
    try:
        value = decode(text)
    except ValueError:
        value = None
    if isinstance(value, dict) and len(value) <= MAX_LINES:
        return [(name, "null" if each is None else any_as_text(each)) for name, each in value.items()]
    return [("", text if value is None else any_as_text(value))] if text else []
