"""How many values a message may hold. Two bytes on the wire can become hundreds in memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from jurybox.errors import TooLargeError

MAX_VALUES = 1_000_000
_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def check_json(text: bytes) -> None:
    """Each value follows a comma or an opening bracket. Those within a text count too."""
    if len(text) > MAX_VALUES and sum(map(text.count, b",[{")) > MAX_VALUES:
        raise _too_many()


def check_protobuf(wire: bytes, descriptor: Any) -> None:
    """Raises IndexError for some bytes that are no message."""
    if len(wire) > 2 * MAX_VALUES and any(islice(_fields(wire, descriptor), MAX_VALUES, None)):
        raise _too_many()


def _fields(wire: bytes, descriptor: Any) -> Iterator[bool]:
    """True for each field, at any depth. Nothing is built."""
    pending = [(0, len(wire), descriptor)]
    while pending:
        at, end, message = pending.pop()
        while at < end:
            yield True
            tag, at = _varint(wire, at)
            if tag & 7 not in (_VARINT, _DELIMITED):
                at += _FIXED_BYTES.get(tag & 7, 0)
                continue
            length, at = _varint(wire, at)
            if tag & 7 == _DELIMITED:
                field = message.fields_by_number.get(tag >> 3 & 2**29 - 1)
                if field and field.message_type:
                    pending.append((at, at + length, field.message_type))
                at += length


def _varint(wire: bytes, start: int) -> tuple[int, int]:
    value = 0
    for index in range(10):
        value |= (wire[start + index] & 127) << 7 * index
        if wire[start + index] < 128:
            break
    return value, start + index + 1


def _too_many() -> TooLargeError:
    return TooLargeError(
        f"A message has more than {MAX_VALUES:,} values, so nothing was stored. Send an upload in more parts."
    )
