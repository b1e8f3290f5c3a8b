"""Server-sent events, and JSON sent a line at a time, from bytes in pieces of any size."""

from collections.abc import Iterator
from dataclasses import dataclass

from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED
from jurybox_runtime.calls.failures import CallError
from jurybox_runtime.calls.http import MAX_REPLY_BYTES

# A stream spends a few hundred bytes and two or three lines on each token.
MAX_STREAM_BYTES = 32_000_000
MAX_STREAM_LINES = 500_000


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: str


class EventReader:
    """Lines are split as bytes, so U+2028 ends none and a character cut in two stays whole."""

    def __init__(self, *, one_a_line: bool) -> None:
        self._one_a_line = one_a_line
        self._line: list[bytes] = []
        self._after_return = False
        self._name = ""
        self._data: list[str] = []
        self._lines = self._event_bytes = 0

    def feed(self, chunk: bytes) -> Iterator[Event]:
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        for piece in chunk.splitlines(keepends=True):
            self._line.append(piece)
            self._event_bytes += len(piece)
            if self._event_bytes > MAX_REPLY_BYTES:
                raise CallError(FAILURE_CAUSE_REJECTED, f"An event is over {MAX_REPLY_BYTES:,} bytes.")
            if piece.endswith((b"\r", b"\n")):
                yield from self._end_line()

    def end(self) -> Iterator[Event]:
        """The event that the stream ended in the middle of, if any."""
        if self._line:
            yield from self._end_line()
        yield from self._end_line()

    def _end_line(self) -> Iterator[Event]:
        line = b"".join(self._line).rstrip(b"\r\n").decode("utf-8-sig", "replace")
        self._line.clear()
        self._lines += 1
        if self._lines > MAX_STREAM_LINES:
            raise CallError(FAILURE_CAUSE_REJECTED, f"The stream is over {MAX_STREAM_LINES:,} lines.")
        if self._one_a_line or not line:
            self._event_bytes = 0
        field, _, value = line.partition(":")
        if self._one_a_line:
            if line.strip():
                yield Event("", line)
        elif not line:
            if self._data or self._name:
                yield Event(self._name, "\n".join(self._data))
            self._name, self._data = "", []
        elif field == "data":
            self._data.append(value.removeprefix(" "))
        elif field == "event":
            self._name = value.removeprefix(" ")
