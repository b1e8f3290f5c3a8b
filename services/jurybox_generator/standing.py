"""A golden set's present entries, found by name."""

from collections import Counter
from tempfile import TemporaryFile

from sqlalchemy import Connection

from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, ENTRY_KIND_PERSONA, GoldenEntry
from jurybox_runtime.store.golden import GoldenSet, kind_of, name_of


class StandingEntries:
    """Read in one pass, so that a change takes linear time. Their text waits in a file."""

    def __init__(self, connection: Connection, golden_set: GoldenSet) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._counts: Counter[int] = Counter()
        self._known: dict[tuple[int, str], tuple[int, int, int]] = {}
        for kind in ENTRY_KIND_CASE, ENTRY_KIND_PERSONA:
            for entry in golden_set.entries(connection, kind):
                start, size = self._file.tell(), self._file.write(entry.SerializeToString())
                self._known[kind, name_of(entry)] = self._next_place(kind), start, size
        self._file.flush()

    def place_for(self, entry: GoldenEntry) -> tuple[int, GoldenEntry | None]:
        """The place of the entry of that name and what stands there, or else a new place."""
        if known := self._known.get((kind_of(entry), name_of(entry))):
            place, start, size = known
            self._file.seek(start)
            return place, GoldenEntry.FromString(self._file.read(size))
        return self._next_place(kind_of(entry)), None

    def close(self) -> None:
        self._file.close()

    def _next_place(self, kind: int) -> int:
        self._counts[kind] += 1
        return self._counts[kind]
