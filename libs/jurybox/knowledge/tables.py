"""Lays the cells of a Word or HTML table out on a grid, so that each row reads alone."""

from dataclasses import dataclass
from itertools import takewhile

from jurybox.knowledge.blocks import Block, Heading, Table, flattened
from jurybox.knowledge.limits import MAX_CHARACTERS, MAX_TABLE_CELLS, refuse_above

# A merged cell is repeated up to this length. Longer ones are prose, not labels.
_REPEATED_CHARACTERS = 200


@dataclass
class Cell:
    blocks: list[Block]
    columns: int = 1
    rows: int = 1


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    is_header: bool = False


def table_blocks(rows: list[Row]) -> list[Block]:
    """The table, or just its contents if it only arranges the page."""
    cells = [cell for row in rows for cell in row.cells]
    if all(len(row.cells) < 2 for row in rows) or any(map(_holds_a_section, cells)):
        return [block for cell in cells for block in cell.blocks]
    grid = _grid(rows)
    marked = len(list(takewhile(lambda row: row.is_header, rows)))
    # A first row of one cell is a title, and the names of the columns come next.
    height = marked or (2 if len(rows[0].cells) == 1 else rows[0].cells[0].rows if rows[0].cells else 1)
    return [Table(header=grid[:height], rows=grid[height:])]


def _holds_a_section(cell: Cell) -> bool:
    return len(cell.blocks) > 1 and any(isinstance(block, Heading) for block in cell.blocks)


def _grid(rows: list[Row]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    places = characters = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row.cells:
            while left in grid[top]:
                left += 1
            text = flattened(cell.blocks)
            repeat = text if len(text) <= _REPEATED_CHARACTERS else text[:_REPEATED_CHARACTERS] + "…"
            # A cell that is alone in its row labels no columns.
            columns = cell.columns if len(row.cells) > 1 else 1
            covered = grid[top : top + cell.rows]
            places += columns * len(covered)
            characters += columns * len(covered) * len(repeat)
            refuse_above(MAX_TABLE_CELLS, places, "cells in one table")
            refuse_above(MAX_CHARACTERS, characters, "characters")
            for line in covered:
                line.update(dict.fromkeys(range(left, left + columns), repeat))
            grid[top][left] = text
    widths = [max(line, default=-1) + 1 for line in grid]
    refuse_above(MAX_TABLE_CELLS, sum(widths), "cells in one table")
    return [[line.get(at, "") for at in range(width)] for line, width in zip(grid, widths, strict=True)]
