"""Reads the table in an Excel or OpenDocument workbook."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.limits import HEADER_SEARCH_ROWS, MAX_UNPACKED_BYTES
from jurybox.records.tables import find_header, is_blank, named_rows, no_header

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def is_workbook(path: Path) -> bool:
    """Whether a file begins as a workbook does, whatever it is called."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path, name: str, columns: Columns) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows of the one visible sheet that has the required column."""
    sheets = _visible_sheets(path, name)
    tables = []
    others = []
    for sheet in sheets:
        where = f"{name}, sheet {sheet.name!r}" if len(sheets) > 1 else name
        top = [list(map(_text, row)) for row in islice(sheet.iter_rows(), HEADER_SEARCH_ROWS)]
        if (header := find_header(top, columns)) is not None:
            tables.append((sheet, where, header))
        elif not is_blank(top):
            others.append((sheet.height * sheet.width, no_header(where, top, columns)))
    if len(tables) > 1:
        titles = ", ".join(repr(sheet.name) for sheet, _, _ in tables)
        raise InputError(
            f"{name}: the sheets {titles} each have the column "
            f"{columns.required!r}. Join them, or hide all but one."
        )
    if tables:
        [(sheet, where, header)] = tables
        yield from named_rows(where, _grid(sheet, where), header, columns)
    elif others:
        raise max(others, key=lambda other: other[0])[1]
    elif sheets:
        raise InputError(f"{name}: there is no header in the first {HEADER_SEARCH_ROWS} rows. Move it up.")


def _visible_sheets(path: Path, name: str) -> list["CalamineSheet"]:
    import python_calamine as calamine

    # Given a file and not a path, the library goes by the content, so a wrong extension does no harm.
    with path.open("rb") as file:
        try:
            _refuse_if_too_large(file, name)
            book = calamine.CalamineWorkbook.from_filelike(file)
            sheets = [
                _load(book, sheet.name)
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
        except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
            raise InputError(
                f"{name}: this cannot be read as a workbook ({error}). Save it again as .xlsx, "
                "with no password and no stray cells far from the table. If it is text, call it .csv."
            ) from None
    return [sheet for sheet in sheets if sheet.start is not None]


def _load(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged_down(sheet: "CalamineSheet") -> dict[int, list[int]]:
    """By row number, the positions whose cell is merged with the one above, and so shares its value."""
    from python_calamine import MergedCellsNotLoaded, MergedCellsNotSupported

    positions: dict[int, list[int]] = {}
    first_column = sheet.start[1] if sheet.start else 0
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if 0 <= left - first_column < sheet.width:
                for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                    positions.setdefault(row + 1, []).append(left - first_column)
    return positions


def _refuse_if_too_large(file: BinaryIO, name: str) -> None:
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name}: the workbook unpacks to {size:,} bytes, and the limit is "
                f"{MAX_UNPACKED_BYTES:,}. Save it as .csv, or split it."
            )
    file.seek(0)


def _grid(sheet: "CalamineSheet", where: str) -> Iterator[list[str]]:
    from python_calamine import CellError

    merged = _merged_down(sheet)
    above = [""] * sheet.width
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        cells = []
        for cell in row:
            if isinstance(cell, str):
                cells.append(cell)
            elif isinstance(cell, CellError):
                raise InputError(
                    f"{where}, row {number}: a cell shows the error {cell.value}. Correct or clear it. "
                    "Text that starts with =, + or - needs a cell formatted as text."
                )
            else:
                cells.append(_text(cell))
        if number in merged and any(cells):
            for position in merged[number]:
                cells[position] = above[position]
        above = cells
        yield cells


def _text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).lower()
        case float() if cell.is_integer():
            return str(int(cell))
        case float():
            # Excel shows 15 digits, so 0.1 + 0.2 is 0.3.
            return f"{cell:.15g}"
        case datetime.date() | datetime.time():
            return cell.isoformat()
        case _:
            return str(cell)
