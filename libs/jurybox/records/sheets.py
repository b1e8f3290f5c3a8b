"""Takes the text out of a workbook's cells."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from jurybox.archives import DAMAGE, check_size
from jurybox.errors import InputError
from jurybox.records.limits import HEADER_SEARCH_ROWS

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


@dataclass
class Sheet:
    name: str
    size: int
    # Where the header is looked for.
    top: list[list[str]]
    rows: list[list[str]] = field(default_factory=list)
    # If a cell shows an error, such as #NAME?, `rows` ends above it.
    error: str = ""


def visible_sheets(name: str, path: Path) -> list[Sheet]:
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
        except (calamine.CalamineError, *DAMAGE) as error:
            raise InputError(
                f"{name}: this cannot be read as a workbook ({error}). Save it again as .xlsx, "
                "with no password and no stray cells far from the table. If it is text, call it .csv."
            ) from None
    del book  # it holds another copy of every text
    return [_as_text(sheet) for sheet in sheets if sheet.start is not None]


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
            check_size(name, archive)
    file.seek(0)


def _as_text(source: "CalamineSheet") -> Sheet:
    from python_calamine import CellError

    top = [list(map(_text, row)) for row in islice(source.iter_rows(), HEADER_SEARCH_ROWS)]
    sheet, merged = Sheet(source.name, source.height * source.width, top), _merged_down(source)
    rows: Iterator[Sequence[object]] = source.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        cells = []
        for cell in row:
            if isinstance(cell, CellError):
                sheet.error = cell.value
                return sheet
            cells.append(cell if isinstance(cell, str) else _text(cell))
        if number in merged and any(cells):
            for position in merged[number]:
                cells[position] = sheet.rows[-1][position]
        sheet.rows.append(cells)
    return sheet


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
