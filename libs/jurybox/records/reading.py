"""Reads rows and records from a file of any supported format."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.csv_files import read_csv
from jurybox.records.from_row import KNOWN, record_from_row
from jurybox.records.json_rows import read_json
from jurybox.records.json_text import well_formed
from jurybox.records.workbook_reader import is_workbook, read_workbook
from jurybox_proto.record_pb2 import Record

_READERS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_json),
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_csv),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
}


def read_records(path: Path, columns: Mapping[str, str] | None = None) -> Iterator[Record]:
    """Streams a file's records. `columns` maps our names to the file's: `{"input": "Question"}`.

    Each row is checked by itself; what spans rows, such as a repeated id, is the caller's to check.
    """
    for place, row in read_rows(path, required="input", known=KNOWN, columns=columns):
        try:
            record = record_from_row(row, place)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        yield record


def read_rows(
    path: Path, *, required: str, known: Collection[str], columns: Mapping[str, str] | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Streams any table as (place, row), with the `known` columns under those names and the rest as found.

    Cells and JSON numbers are text, a blank cell is None, and `required` is never blank.
    """
    name = well_formed(path.name)
    read = _READERS.get(path.suffix.lower())
    if read is None:
        raise InputError(f"{name}: this kind of file cannot be read. Save it as {', '.join(_READERS)}.")
    try:
        if is_workbook(path):
            read = read_workbook
        for place, row in read(path, name, Columns(required, known, columns)):
            value = row.get(required)
            if value is None or (isinstance(value, str) and not value.strip()):
                raise InputError(f"{place}: {required} is empty. Fill it in, or remove the row.")
            yield place, row
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{name}: this is not text in one known encoding. Save it as UTF-8.") from None
