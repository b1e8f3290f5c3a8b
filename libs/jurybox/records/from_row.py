"""Builds a record from one row, whether of JSON or of a table."""

import json
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from jurybox.errors import suggestion
from jurybox.records.json_text import decode
from jurybox.records.locales import locale_in_cell
from jurybox.records.pairs import ORDERS
from jurybox.records.values import any_as_text, as_name, as_text, passages, scenario, shown, tool_calls, turns
from jurybox_proto.record_pb2 import Chosen, Passage, Record, Scenario

CHOSEN = {name.removeprefix("CHOSEN_").lower(): value for name, value in Chosen.items() if value}
_SOLE_REVIEWER = "reviewer"
_TAG_SEPARATOR = re.compile("[,;|]")
# How a list begins in JSON, or as Python prints one; `[urgent]` is only a tag.
_LIST_START = re.compile(r"""\s*\[\s*["'\d\]]""")
# Digits around a decimal comma or grouped in thousands. `1,250` alone could be either, and is neither.
_COMMA_DECIMAL = re.compile(r"\d+,(?!\d{3}$)\d+|\d{1,3}(?:\.\d{3})+,\d+")
_COMMA_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+\.\d+")
_NOT_MEASURED = ("", "-", "na", "n/a", "#n/a", "nan", "null")


def record_from_row(row: Mapping[str, Any], place: str) -> Record:
    """ValueError names the column at fault. The row's keys are those of `KNOWN`, or the user's own."""
    parts: dict[str, Any] = {"place": place}
    votes: list[tuple[str, Any]] = []
    plot: dict[str, Any] = {}
    for column, value in row.items():
        own = _is_users_own(column, value)
        if not own and (read := _READERS.get(column)):
            if value is not None:
                parts[column] = read(value, column)
            continue
        group, dot, member = column.partition(".")
        if own or group not in _GROUPS:
            _add_member(parts, "fields", column, value)
            continue
        for name, content in [(member, value)] if dot else _group(value, group).items():
            if group == "judges":
                votes.append((name, content))
            elif group == "scenario":
                plot[name] = content
            else:
                _add_member(parts, group, name, content)
    for name, vote in votes:
        _add_vote(parts, row, name, vote)
    return Record(**parts, scenario=_scenario(plot))


def _scenario(given: Mapping[str, Any]) -> Scenario | None:
    """In a cell, the user's lines are a JSON list or stand one to a line."""
    plot = {name: content for name, content in given.items() if content not in (None, "")}
    if isinstance(lines := plot.get("lines"), str):
        plot["lines"] = _json(lines, "scenario.lines") if _LIST_START.match(lines) else lines.splitlines()
    return scenario(plot) if plot else None


def _is_users_own(column: str, value: Any) -> bool:
    """Files also use these two names for a description, or for the text of a conversation."""
    if column == "scenario":
        return isinstance(value, str) and value.strip()[:1] not in ("", "{")
    return column == "conversation" and (isinstance(value, dict | list) or "\n" in str(value).strip())


def context_from_cell(value: Any, column: str = "context") -> list[Passage]:
    """Text is one passage, unless it is a JSON list of them."""
    if isinstance(value, str):
        if value.lstrip().startswith(("[", "{")):
            try:
                return passages(decode(value))
            except ValueError:
                pass
        return passages(str(value)) if value.strip() else []
    return passages(value)


def tags_from_cell(value: Any, column: str = "tags") -> list[str]:
    """Each tag once, from a list or from text with separators."""
    if isinstance(value, str):
        value = _json(value, column) if _LIST_START.match(value) else _TAG_SEPARATOR.split(value)
    names = [as_name(tag, "a tag") for tag in (value if isinstance(value, list) else [value])]
    return list(dict.fromkeys(filter(None, names)))


def _json(value: Any, column: str) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return decode(value) if value.strip() else None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{column} is not valid JSON at character {error.pos + 1} ({error.msg.removesuffix(' at')}): "
            f"{value[:60]!r}. Write it as JSON, with double quotes."
        ) from None


def _locale(value: Any, column: str) -> str:
    tag = as_name(value, column)
    return tag and locale_in_cell(tag)


def _chosen(value: Any, column: str) -> int | None:
    word = as_name(value, column).lower()
    if word and word not in CHOSEN:
        raise ValueError(f"{column} cannot be {word[:60]!r}. {suggestion(word, CHOSEN)}")
    return CHOSEN.get(word)


def _latency(value: Any, column: str) -> float | None:
    written = as_text(value, column)
    text = "".join(written.lower().split()).removesuffix("ms")
    if text in _NOT_MEASURED:
        return None
    if _COMMA_DECIMAL.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    elif _COMMA_GROUPED.fullmatch(text):
        text = text.replace(",", "")
    with suppress(ValueError):
        if 0 <= (milliseconds := float(text)) < math.inf:
            return milliseconds
    raise ValueError(f"{column} cannot be {written[:60]!r}. Write milliseconds like 1250 or 1250.5.")


def _flag(value: Any, column: str) -> bool:
    word = as_name(value, column).lower()
    if word not in ("", "true", "false"):
        raise ValueError(f"{column} cannot be {word[:60]!r}. Write true or false.")
    return word == "true"


def _label(value: Any, column: str) -> str:
    return as_text(value, column).strip()


def _group(value: Any, group: str) -> dict[str, Any]:
    """The members of a group that is given whole, and not as one column each."""
    if isinstance(value, str) and (not value.strip() or value.lstrip().startswith("{")):
        value = _json(value, group)
    if value is None or isinstance(value, dict):
        return value or {}
    if group == "fields":
        return {group: value}
    if group == "human" and not isinstance(value, list):
        return {_SOLE_REVIEWER: value}
    advice = " A known good answer belongs under 'reference'." if group == "expected" else ""
    raise ValueError(
        f"{group} needs a name for each value, but is {shown(value)}. "
        f"Use a JSON object, or columns called {group}.NAME.{advice}"
    )


def _add_vote(parts: dict[str, Any], row: Mapping[str, Any], name: str, vote: Any) -> None:
    """A pair's votes are an object of both orders, or the columns judges.NAME.ab and judges.NAME.ba."""
    judge, _, order = name.rpartition(".")
    paired, order = "response_a" in parts or "response_b" in parts, order.strip().lower()
    if paired and isinstance(vote, str) and vote.lstrip().startswith("{"):
        vote = _json(vote, f"judges.{name}")
    if isinstance(vote, dict) and "response" not in parts:
        _add_orders(parts, name, vote)
    elif judge and order in ORDERS and ("response_a" in row or "response" not in row):
        if vote or "response" not in parts:  # a table may hold single responses too
            _add_orders(parts, judge, {order: vote})
    elif paired and not _label(vote, f"judges.{name}"):
        _add_orders(parts, name, {})
    else:
        _add_member(parts, "judges", name, vote)


def _add_orders(parts: dict[str, Any], judge: str, votes: Mapping[str, Any]) -> None:
    orders = parts.setdefault("orders", {}).setdefault(as_name(judge, "a name"), {})
    for given, vote in votes.items():
        if (order := given.strip().lower()) not in ORDERS:
            raise ValueError(
                f"judges.{judge} has {given[:60]!r}, which is not an order. "
                "Give ab, the winner when a was shown first, and ba."
            )
        if order in orders:
            raise ValueError(f"judges.{judge}.{order} is given twice. Remove one.")
        orders[order] = _label(vote, f"judges.{judge}.{order}")


def _add_member(parts: dict[str, Any], group: str, member: str, value: Any) -> None:
    if group == "fields":
        if value is None:
            return
        text = any_as_text(value)
    else:
        text = _label(value, f"{group}.{member}")
        # A judge that gave no vote was still asked, which counts against it at the gate.
        if not text and group != "judges":
            return
    name = as_name(member, "a name")
    if not name and group != "fields":
        raise ValueError(f"a value under {group} has no name. Give it one, as in {group}.NAME.")
    members = parts.setdefault(group, {})
    if name in members:
        raise ValueError(f"{group}.{name} is given twice. Remove one.")
    members[name] = text


_READERS: dict[str, Callable[[Any, str], Any]] = {
    "id": as_name,
    "input": as_text,
    "history": lambda value, column: turns(_json(value, column)),
    "context": context_from_cell,
    "reference": as_text,
    "locale": _locale,
    "tags": tags_from_cell,
    "response": as_text,
    "response_a": as_text,
    "response_b": as_text,
    "tool_calls": lambda value, column: tool_calls(_json(value, column)),
    "latency_ms": _latency,
    "rubric": as_name,
    "adjudicated": _label,
    "chosen": _chosen,
    "item": as_name,
    "expected_calls": lambda value, column: tool_calls(_json(value, column)),
    "conversation": as_name,
    "all_turns": _flag,
}
_GROUPS = ("expected", "human", "judges", "fields", "scenario")
KNOWN = (*_READERS, *_GROUPS, *(f"{group}.*" for group in _GROUPS))
