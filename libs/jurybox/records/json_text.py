"""JSON that is read as it was written: numbers keep their digits, and no key hides another."""

import json
import re
from collections import Counter
from typing import Any

import orjson

from jurybox.records.limits import MAX_NESTING, MAX_ROW_CHARACTERS, MAX_ROW_VALUES, ROW_TOO_LONG

_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} levels deep. Flatten it."


class _Number(str):
    """A JSON number as text, so that `1.10` and `9007199254740993` are never rounded."""

    __slots__ = ()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} appears twice. Remove or rename one.")
    return members


# orjson is faster, but rounds long numbers and lets the last of two equal keys win.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_int=_Number,
    parse_float=_Number,
    # pandas writes a missing value as NaN.
    parse_constant=lambda name: None if name == "NaN" else name,
)


def check_size(text: str, start: int, end: int) -> None:
    """Raises ValueError for JSON that would take too much memory to decode."""
    if end - start > MAX_ROW_CHARACTERS:
        raise ValueError(ROW_TOO_LONG)
    if end - start > MAX_ROW_VALUES and sum(text.count(mark, start, end) for mark in ",[{") > MAX_ROW_VALUES:
        raise ValueError(f"the JSON has more than {MAX_ROW_VALUES:,} commas and opening brackets. Split it.")


def decode_at(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    # Few rows can be too deep or hold a surrogate, so few are walked.
    brackets = text.count("[", start, end) + text.count("{", start, end)
    if brackets > MAX_NESTING or _ESCAPED_SURROGATE.search(text, start, end):
        value = _checked(value)
    return value, end


def decode(text: str) -> Any:
    """The one value that `text` holds."""
    text = text.strip()
    check_size(text, 0, len(text))
    value, end = decode_at(text, 0)
    if end < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def encode(value: Any) -> str:
    """Compact JSON, in which numbers that were decoded here are numbers again."""
    return orjson.dumps(
        _checked(value),
        default=lambda number: orjson.Fragment(str(number)),
        option=orjson.OPT_PASSTHROUGH_SUBCLASS,
    ).decode()


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, such as half an emoji, which UTF-8 cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _checked(value: Any, depth: int = 1) -> Any:
    if isinstance(value, str):
        return well_formed(value)
    if type(value) is int:
        # orjson writes no integer past 64 bits.
        return _Number(value)
    if not isinstance(value, dict | list):
        return value
    if depth > MAX_NESTING:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, list):
        return [_checked(member, depth + 1) for member in value]
    return {well_formed(key): _checked(member, depth + 1) for key, member in value.items()}
