"""Reads the table in an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jurybox.confinement import confined
from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.limits import HEADER_SEARCH_ROWS
from jurybox.records.sheets import visible_sheets
from jurybox.records.tables import find_header, is_blank, named_rows, no_header


def is_workbook(path: Path) -> bool:
    """Whether a file begins as a workbook does, whatever it is called."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path, name: str, columns: Columns) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows of the one visible sheet that has the required column."""
    sheets = confined(visible_sheets, name, path.absolute())
    tables = []
    others = []
    for sheet in sheets:
        where = f"{name}, sheet {sheet.name!r}" if len(sheets) > 1 else name
        if (header := find_header(sheet.top, columns)) is not None:
            tables.append((sheet, where, header))
        elif not is_blank(sheet.top):
            others.append((sheet.size, no_header(where, sheet.top, columns)))
    if len(tables) > 1:
        titles = ", ".join(repr(sheet.name) for sheet, _, _ in tables)
        raise InputError(
            f"{name}: the sheets {titles} each have the column "
            f"{columns.required!r}. Join them, or hide all but one."
        )
    if tables:
        [(sheet, where, header)] = tables
        yield from named_rows(where, sheet.rows, header, columns)
        if sheet.error:
            raise InputError(
                f"{where}, row {len(sheet.rows) + 1}: a cell shows the error {sheet.error}. Correct or clear "
                "it. Text that starts with =, + or - needs a cell formatted as text."
            )
    elif others:
        raise max(others, key=lambda other: other[0])[1]
    elif sheets:
        raise InputError(f"{name}: there is no header in the first {HEADER_SEARCH_ROWS} rows. Move it up.")
