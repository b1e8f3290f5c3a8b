"""A file's own column names, for asking which of ours each stands for."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.reading import _READERS
from jurybox.records.workbook_reader import is_workbook, read_workbook


def headings_of(path: Path, required: str, known: Collection[str]) -> dict[str, str | None]:
    """Each heading, with our name for it if it has one. Empty for a file that cannot be read at all."""
    columns = _Onlooker(required, known)
    if read := read_workbook if is_workbook(path) else _READERS.get(path.suffix.lower()):
        with suppress(InputError, UnicodeError):
            next(read(path, path.name, columns), None)
    return {heading: columns.recognise(heading) for heading in columns.seen if heading.strip()}


class _Onlooker(Columns):
    seen: Collection[str] = ()

    def names(self, headings: Sequence[str]) -> list[str]:
        self.seen = headings
        return list(headings)

    def missing_required(self, headings: Collection[str]) -> str:
        self.seen = max(self.seen, headings, key=len)
        return ""
