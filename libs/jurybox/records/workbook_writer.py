"""Writes an Excel sheet that a reviewer can label in."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jurybox.errors import InputError
from jurybox.records.cells import continuation

_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
# Excel holds 32,767 UTF-16 units in a cell, and an emoji takes two.
_CELL_CHARACTERS = 32_767 // 2
_NARROWEST, _WIDEST = 12, 60
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4})|[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def write_workbook(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    count: int,
    lengths: Sequence[int],
    choices: Sequence[Sequence[str]],
) -> None:
    """Writes `count` rows as text. `lengths` (of the longest cell) and `choices` are by column."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # The rest of a long text goes to the far right, out of the reviewer's way.
    overflow = [
        (column, start)
        for column, length in enumerate(lengths)
        for start in range(_CELL_CHARACTERS, length, _CELL_CHARACTERS)
    ]
    headings = [*header, *(continuation(header[c], start // _CELL_CHARACTERS + 1) for c, start in overflow)]
    if count > _MAX_ROWS or len(headings) > _MAX_COLUMNS:
        raise InputError(
            f"{path.name}: an Excel sheet holds {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns, "
            f"and this needs {count:,} and {len(headings):,}. Use .csv or .jsonl."
        )
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent})
    sheet = book.add_worksheet("Rows")
    # The library's own escaping turns the text `_x0041_x0041_` into `_x0041A`.
    sheet._escape_control_characters = _escaped
    # The text format also keeps what a reviewer types from turning into a number or a date.
    text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    bold = book.add_format({"num_format": "@", "bold": True, "bg_color": "#E8ECF1", "bottom": 1})
    sheet.freeze_panes(1, 0)
    for column, heading in enumerate(headings):
        length = lengths[column] if column < len(lengths) else _WIDEST
        sheet.set_column(column, column, min(max(length + 2, len(heading) + 4, _NARROWEST), _WIDEST), text)
        sheet.write_string(0, column, heading, bold)
    if headings:
        sheet.autofilter(0, 0, count, len(headings) - 1)
    for number, cells in enumerate(rows, 1):
        if overflow:
            rest = [cells[column][start : start + _CELL_CHARACTERS] for column, start in overflow]
            cells = [*(cell[:_CELL_CHARACTERS] for cell in cells), *rest]
        for column, cell in enumerate(cells):
            if cell:
                sheet.write_string(number, column, cell, text)
    if any(choices):
        _add_dropdowns(book, sheet, max(count, 1), choices)
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(str(error)) from None


def _escaped(text: str) -> str:
    """Excel's `_xHHHH_` for each character that XML cannot hold, and for a `_` that would begin one."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _add_dropdowns(book: Any, sheet: Any, last_row: int, choices: Sequence[Sequence[str]]) -> None:
    from xlsxwriter.utility import xl_range_abs

    # A list inside the rule itself could hold no comma, and only 255 characters.
    lists = book.add_worksheet("Choices")
    lists.hide()
    for column, values in enumerate(choices):
        for position, value in enumerate(values):
            lists.write_string(column, position, value)
        if values:
            source = f"=Choices!{xl_range_abs(column, 0, column, len(values) - 1)}"
            sheet.data_validation(1, column, last_row, column, {"validate": "list", "source": source})
