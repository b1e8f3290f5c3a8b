"""Turns a grid of cells into named rows, whichever format it came from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from jurybox.errors import InputError
from jurybox.records.cells import NOT_ASKED, SPECIAL_STARTS, continued, from_cell
from jurybox.records.columns import Columns
from jurybox.records.limits import MAX_MISSING_CELLS, MAX_ROW_CHARACTERS, ROW_TOO_LONG


def find_header(top: Sequence[Sequence[str]], columns: Columns) -> int | None:
    """Which of a grid's top rows is its header. Rows above it are titles and notes."""
    widest_above = 1
    for index, cells in enumerate(top):
        names = set(map(columns.recognise, cells)) - {None}
        width = len(_filled(cells))
        # In a table with other headings, a cell that happens to say "input" starts no header.
        if columns.required in names and (len(names) > 1 or widest_above == 1 or width > widest_above):
            return index
        widest_above = max(widest_above, width)
    return None


def no_header(name: str, top: Sequence[Sequence[str]], columns: Columns) -> InputError:
    """The error for a grid without the required column, which takes its widest row for the header."""
    index = max(range(len(top)), key=lambda index: len(_filled(top[index])))
    return InputError(f"{name}, row {index + 1}: {columns.missing_required(top[index])}")


def is_blank(grid: Iterable[Sequence[str]]) -> bool:
    """Whether no cell holds anything."""
    return not any(map(_filled, grid))


def named_rows(
    name: str, grid: Iterable[list[str]], header_index: int, columns: Columns
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows below the header, with the row numbers that a spreadsheet shows."""
    header = None
    for number, cells in enumerate(grid, 1):
        if number <= header_index:
            continue
        place = f"{name}, row {number}"
        try:
            if header is None:
                header = _Header(cells, columns)
            elif (row := header.read(cells)) is not None:
                yield place, row
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None


class _Header:
    def __init__(self, cells: list[str], columns: Columns) -> None:
        self._cells = cells
        self._missing = 0
        headings = [from_cell(cell).strip() for cell in cells]
        while not headings[-1]:
            headings.pop()
        self._width = len(headings)
        positions = {heading: index for index, heading in enumerate(headings)}
        self._continuations = sorted(
            (part[1], index, positions[part[0]])
            for index, heading in enumerate(headings)
            if (part := continued(heading)) and part[0] in positions
        )
        skipped = {index for _, index, _ in self._continuations}
        # A column without a heading, such as the row index that pandas writes, is kept as extra data.
        kept = {i: heading or f"column {i + 1}" for i, heading in enumerate(headings) if i not in skipped}
        if fault := columns.mapping_fault(kept.values()):
            raise ValueError(fault)
        self._names = list(zip(columns.names(list(kept.values())), kept, strict=True))

    def read(self, cells: list[str]) -> dict[str, Any] | None:
        """A row by our names, with None for a blank cell. None for a row that holds no data."""
        text = "".join(cells)
        # Tables that were joined end to end repeat their header.
        if not text or text.isspace() or (cells == self._cells and self._width > 1):
            return None
        if len(text) > MAX_ROW_CHARACTERS:
            raise ValueError(ROW_TOO_LONG)
        if len(cells) != self._width:
            cells = self._fitted(cells)
        for _, index, start in self._continuations:
            cells[start] += cells[index]
        return {
            name: (from_cell(cell) if cell[0] in SPECIAL_STARTS else cell) if cell else None
            for name, index in self._names
            if (cell := cells[index]) != NOT_ASKED
        }

    def _fitted(self, cells: list[str]) -> list[str]:
        # Even an empty extra cell is refused: a stray separator has moved the cells before it.
        if len(cells) > len(self._cells) or _filled(cells[self._width :]):
            raise ValueError(
                f"the row has more cells than the header's {self._width}. Give every column a heading, "
                "and in a text file put double quotes around a cell that holds the separator."
            )
        self._missing += max(0, self._width - len(cells))
        if self._missing > MAX_MISSING_CELLS:
            raise ValueError(
                f"the rows so far are over {MAX_MISSING_CELLS:,} cells short of the header's {self._width:,} "
                "columns. Remove the columns that are not used."
            )
        return cells + [""] * (self._width - len(cells))


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]
