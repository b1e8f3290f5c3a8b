"""Reads and writes tables of separated text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from string import whitespace
from typing import Any, TextIO

from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.limits import HEADER_SEARCH_ROWS, MAX_ROW_CHARACTERS, MAX_ROW_VALUES, ROW_TOO_LONG
from jurybox.records.tables import find_header, named_rows, no_header
from jurybox.records.text_files import open_text

# The header is looked for with each separator, so long rows must not all be held for it.
_HEAD_CHARACTERS = 1_000_000
_SEPARATORS = ",;\t|"
# Excel obeys this first line and does not show it, so it has no row number.
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\s]*', re.IGNORECASE)


def read_csv(path: Path, name: str, columns: Columns) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows of a table, split at whichever separator gives the best header."""
    # The module's own limit, which is global, is 128 kB.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    with open_text(path, newline="") as file:
        lines = _lines(name, file)
        head = _head(lines)
        separators = "\t" + _SEPARATORS if path.suffix.lower() == ".tsv" else _SEPARATORS
        if stated := _SEPARATOR_LINE.fullmatch(head[0]):
            separators, head = stated[1], head[1:]
        tops = {separator: _top_rows(head, separator) for separator in separators}
        if not any(line.strip(separators + whitespace) for line in chain(head, lines)):
            return
        separator = max(tops, key=lambda separator: _merit(tops[separator], columns))
        header = find_header(tops[separator], columns)
        if header is None:
            raise no_header(name, tops[separator] or [[]], columns)
        # Only where the header is typed as `id, input` is a space after the separator no part of the text.
        as_typed = _top_rows(head, separator, spaced=False)[header : header + 1]
        spaced = any(cell.startswith(" ") for cells in as_typed for cell in cells[1:])
        yield from named_rows(name, _grid(name, chain(head, lines), separator, spaced), header, columns)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Writes UTF-8 with the byte-order mark by which Excel knows it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoting everything keeps a `;=` in a text from starting a cell where Excel splits at semicolons.
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(chain([header], rows))


def _lines(name: str, file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise InputError(f"{name}, line {number}: {ROW_TOO_LONG}")
        yield line


def _head(lines: Iterator[str]) -> list[str]:
    head = [next(lines, "").removeprefix("\ufeff")]
    while len(head) <= HEADER_SEARCH_ROWS and sum(map(len, head)) < _HEAD_CHARACTERS:
        if not (line := next(lines, "")):
            break
        head.append(line)
    return head


def _top_rows(lines: Sequence[str], separator: str, *, spaced: bool = True) -> list[list[str]]:
    rows: list[list[str]] = []
    # A fault is reported with its row when the table is read in earnest.
    with suppress(csv.Error):
        starts = (line[:_HEAD_CHARACTERS] for line in lines)
        rows.extend(csv.reader(starts, delimiter=separator, skipinitialspace=spaced))
    return rows


def _merit(top: Sequence[Sequence[str]], columns: Columns) -> tuple[int, int]:
    header = find_header(top, columns)
    if header is not None:
        return 1, len(top[header])
    # With no header to go by, the separator that splits the most rows makes the best message.
    return 0, sum(len(cells) > 1 for cells in top)


def _grid(name: str, lines: Iterable[str], separator: str, spaced: bool) -> Iterator[list[str]]:
    number, characters, separators = 1, 0, 0

    def within_limits() -> Iterator[str]:
        """Quoted line breaks let one row go on over any number of lines."""
        nonlocal characters, separators
        for line in lines:
            characters, separators = characters + len(line), separators + line.count(separator)
            if characters > MAX_ROW_CHARACTERS:
                raise InputError(f"{name}, row {number}: {ROW_TOO_LONG}")
            if separators > MAX_ROW_VALUES:
                raise InputError(f"{name}, row {number}: it has more than {MAX_ROW_VALUES:,} separators.")
            yield line

    try:
        for cells in csv.reader(within_limits(), delimiter=separator, skipinitialspace=spaced, strict=True):
            yield cells
            number, characters, separators = number + 1, 0, 0
    except csv.Error:
        raise InputError(
            f"{name}, row {number}: a cell opens a double quote that does not close at the cell's end. "
            'Close it, and write each quote inside the cell twice ("").'
        ) from None
