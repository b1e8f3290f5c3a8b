"""Lays a record out as a JSON object, or as the cells of a table's row."""

from collections.abc import Callable, Sequence
from typing import Any

from jurybox.records.columns import Columns
from jurybox.records.from_row import CHOSEN, KNOWN, context_from_cell, tags_from_cell
from jurybox.records.json_text import encode
from jurybox.records.pairs import ORDERS
from jurybox_proto.record_pb2 import Record, Scenario, ToolCall, Turn

COLUMN_ORDER = [field.name for field in Record.DESCRIPTOR.fields if field.name not in ("fields", "place")]
_GROUPS = ("expected", "human", "judges", "scenario")
_COLUMNS = Columns("input", KNOWN)
_CHOSEN_WORDS = {value: word for word, value in CHOSEN.items()}


def record_to_json(record: Record) -> dict[str, Any]:
    """The record in the shape of its files, without empty fields. A judge's missing vote is null."""
    row: dict[str, Any] = {}
    for field, value in record.ListFields():
        if field.name == "fields":
            # The prefix keeps a field from being read back as one of our names, or a slip for one.
            row |= {
                name if _COLUMNS.is_free(name) else f"fields.{name}": value[name] for name in sorted(value)
            }
        elif field.name == "orders":
            row.setdefault("judges", {}).update(
                {
                    judge: {order: getattr(value[judge], order) or None for order in ORDERS}
                    for judge in sorted(value)
                }
            )
        elif field.name != "place":
            row[field.name] = to_json(value) if (to_json := _TO_JSON.get(field.name)) else value
    return row


def record_to_line(record: Record, first: Sequence[str]) -> dict[str, Any]:
    """The JSON object with the columns of `first` leading, null where they are empty."""
    row = record_to_json(record)
    leading: dict[str, Any] = {}
    for column in first:
        group, dot, member = column.partition(".")
        if dot and group in _GROUPS:
            row.setdefault(group, {}).setdefault(member, None)
        leading[group if group in _GROUPS else column] = None
    return leading | row


def record_to_cells(record: Record) -> dict[str, Any]:
    """One value for each column. Lists are plain text wherever that reads back the same."""
    cells = record_to_json(record)
    for group in _GROUPS:
        cells |= {f"{group}.{name}": value for name, value in cells.pop(group, {}).items()}
    for column in (f"judges.{judge}" for judge in record.orders):
        cells |= {f"{column}.{order}": vote for order, vote in cells.pop(column).items()}
    if record.tags and not (plain := ", ".join(record.tags)).startswith("["):
        cells["tags"] = plain if tags_from_cell(plain) == cells["tags"] else cells["tags"]
    if record.context and context_from_cell(record.context[0].text) == list(record.context):
        cells["context"] = record.context[0].text
    for column in ("history", "context", "tool_calls", "expected_calls", "scenario.lines"):
        if isinstance(members := cells.get(column), list):
            # A line for each member, since reviewers read these cells.
            cells[column] = "[" + ",\n".join(map(encode, members)) + "]"
    return cells


def _tool_call(call: ToolCall) -> dict[str, str]:
    return {field.name: value for field, value in call.ListFields()}


def _turn(turn: Turn) -> dict[str, Any]:
    row: dict[str, Any] = {"role": turn.role, "content": turn.content}
    if turn.tool_calls:
        row["tool_calls"] = list(map(_tool_call, turn.tool_calls))
    if turn.HasField("passages"):
        row["passages"] = turn.passages
    return row


def _scenario(scenario: Scenario) -> dict[str, Any]:
    parts = scenario.ListFields()
    return {field.name: list(value) if field.name == "lines" else value for field, value in parts}


_TO_JSON: dict[str, Callable[[Any], Any]] = {
    "history": lambda turns: list(map(_turn, turns)),
    "scenario": _scenario,
    "expected_calls": lambda calls: list(map(_tool_call, calls)),
    "context": lambda passages: [
        {"id": passage.id, "text": passage.text} if passage.id else passage.text for passage in passages
    ],
    "tags": list,
    "expected": lambda values: dict(sorted(values.items())),
    "tool_calls": lambda calls: [_tool_call(call) for call in calls],
    "human": lambda labels: dict(sorted(labels.items())),
    "judges": lambda votes: {judge: vote or None for judge, vote in sorted(votes.items())},
    "chosen": _CHOSEN_WORDS.get,
}
