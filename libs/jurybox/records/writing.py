"""Writes rows and records to a file, which appears whole or not at all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from jurybox.errors import InputError
from jurybox.records.cells import NOT_ASKED, to_cell
from jurybox.records.csv_files import write_csv
from jurybox.records.json_text import encode
from jurybox.records.to_row import COLUMN_ORDER, record_to_cells, record_to_line
from jurybox.records.values import any_as_text
from jurybox.records.workbook_writer import write_workbook
from jurybox_proto.record_pb2 import Record

_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".xlsx")
Choices = Mapping[str, Sequence[str]]


def write_records(
    path: Path, records: Iterable[Record], *, first: Sequence[str] = (), choices: Choices | None = None
) -> int:
    """Writes records in the format of the path's extension, and returns how many.

    The columns of `first` lead, even when empty. `choices` gives columns their dropdowns in Excel.
    """
    if path.suffix.lower() in _LINES:
        return _write_lines(path, (record_to_line(record, first) for record in records))
    return _write_table(path, map(record_to_cells, records), first, choices or {}, of_records=True)


def write_rows(
    path: Path,
    rows: Iterable[Mapping[str, Any]],
    *,
    first: Sequence[str] = (),
    choices: Choices | None = None,
) -> int:
    """Writes any table, as `write_records` does. None is a blank cell, and a list or object is JSON."""
    if path.suffix.lower() in _LINES:
        return _write_lines(path, ({**dict.fromkeys(first), **row} for row in rows))
    return _write_table(path, rows, first, choices or {}, of_records=False)


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> int:
    count = 0
    with _replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            file.write(f"{encode(row)}\n")
            count += 1
    return count


def _write_table(
    path: Path, rows: Iterable[Mapping[str, Any]], first: Sequence[str], choices: Choices, *, of_records: bool
) -> int:
    if path.suffix.lower() not in _TABLES:
        raise InputError(f"{path.name}: this kind of file cannot be written. Use .jsonl, .csv or .xlsx.")
    typed = path.suffix.lower() == ".xlsx"
    count = 0
    longest = dict.fromkeys([*first, "input"] if of_records else first, 0)
    # The header depends on every row, so the rows wait on disk until it is known.
    with _replacing(path) as draft, draft.with_name("rows").open("w+b") as spool:
        for row in rows:
            cells = {
                column: "" if value is None else to_cell(any_as_text(value), typed=typed)
                for column, value in row.items()
            }
            for column, cell in cells.items():
                if len(cell) > longest.get(column, -1):
                    longest[column] = len(cell)
            spool.write(orjson.dumps(cells, option=orjson.OPT_APPEND_NEWLINE))
            count += 1
        names = list(dict.fromkeys([*first, *(sorted(longest, key=_rank) if of_records else longest)]))
        # A blank under a judge says that it failed to vote, which differs from never having been asked.
        absent = {name: NOT_ASKED if of_records and name.startswith("judges.") else "" for name in names}
        spool.seek(0)
        grid = (list((absent | orjson.loads(line)).values()) for line in spool)
        header = [to_cell(name, typed=typed) for name in names]
        if typed:
            lengths = [longest[name] for name in names]
            write_workbook(draft, header, grid, count, lengths, [choices.get(name, ()) for name in names])
        else:
            write_csv(draft, header, grid)
    return count


def _rank(column: str) -> tuple[int, str]:
    group = column.partition(".")[0]
    return COLUMN_ORDER.index(group) if group in COLUMN_ORDER else len(COLUMN_ORDER), column


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A draft in a folder of its own, which takes the path's place once it is complete."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".jurybox-") as folder:
            draft = Path(folder, path.name)
            yield draft
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. "
            "Close it if it is open elsewhere, or choose another path."
        ) from None
