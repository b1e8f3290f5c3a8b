"""Messages that wait on disk until a whole submission is known to be good."""

import tempfile
from array import array
from collections.abc import Iterator
from typing import Generic, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)
IN_MEMORY_BYTES = 4_000_000


class Spool(Generic[M]):
    def __init__(self, kind: type[M]) -> None:
        self._kind = kind
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 - closed by close()
        self._starts = array("q")
        self._sizes = array("q")

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[M]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> M:
        self._file.seek(self._starts[index])
        return self._kind.FromString(self._file.read(self._sizes[index]))

    def __setitem__(self, index: int, message: M) -> None:
        self._starts[index] = self._file.seek(0, 2)
        self._sizes[index] = self._file.write(message.SerializeToString())

    def append(self, message: M) -> None:
        self._starts.append(0)
        self._sizes.append(0)
        self[-1] = message

    def close(self) -> None:
        self._file.close()
