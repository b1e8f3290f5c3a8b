"""Streams the objects of a JSON file, whether they stand one after another or in an array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO, cast

from jurybox.errors import InputError
from jurybox.records.columns import Columns
from jurybox.records.json_text import check_size, decode_at
from jurybox.records.text_files import open_text

_CHUNK = 1 << 20
# Files that were joined end to end have byte-order marks between their rows.
_GAP = re.compile(r"[\s\ufeff]*")


def read_json(path: Path, name: str, columns: Columns) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object under our names for its keys, with the line that it starts on."""
    all_keys: dict[str, None] = {}
    keys: tuple[str, ...] | None = None
    names: list[str] = []
    with open_text(path) as file:
        scanner = Scanner(file)
        try:
            for row in scanner.objects():
                if tuple(row) != keys:
                    keys = tuple(row)
                    names = columns.names(keys)
                    all_keys.update(dict.fromkeys(keys))
                yield f"{name}, line {scanner.line}", dict(zip(names, row.values(), strict=True))
        except UnicodeError:
            raise
        except ValueError as error:
            raise InputError(f"{name}, line {scanner.line}: {error}") from None
    # Any one row may leave a mapped key out, so only the whole file can show a mistake in the mapping.
    if all_keys and (fault := columns.mapping_fault(all_keys)):
        raise InputError(f"{name}: {fault}")


class Scanner:
    """A window that moves over the file. `line` is where the latest object starts."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._counted = 0
        self.line = 1

    def objects(self) -> Iterator[dict[str, Any]]:
        if not self._take("["):
            while self._peek():
                yield self._object()
                self._take(",")
            return
        while not self._take("]"):
            if not self._peek():
                raise ValueError("the file ends before its closing ']'. It may have been cut short.")
            yield self._object()
            self._take(",")
        if self._peek():
            raise ValueError("there is more after the closing ']'. Use one array, or one object a line.")

    def _object(self) -> dict[str, Any]:
        if self._peek() != "{":
            found = self._text[self._at : self._at + 40].partition("\n")[0]
            raise ValueError(f"a row must be a JSON object in {{braces}}, but this one starts {found!r}.")
        while True:
            try:
                row, end = decode_at(self._text, self._at)
            except json.JSONDecodeError as error:
                # A fault that has a line break after it is not the edge of the window.
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    raise ValueError(self._syntax_fault(error)) from None
                continue
            check_size(self._text, self._at, end)
            self._at = end
            return cast("dict[str, Any]", row)

    def _syntax_fault(self, error: json.JSONDecodeError) -> str:
        near = self._text[max(error.pos - 20, self._at) : error.pos + 20]
        return (
            f"the row is not valid JSON near {near!r} ({error.msg.removesuffix(' at')}). "
            "Check its quotes, commas and brackets."
        )

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self._at += found
        return found

    def _peek(self) -> str:
        """Moves to the next character that is not a space. Empty at the end of the file."""
        while True:
            if gap := _GAP.match(self._text, self._at):
                self._at = gap.end()
            self.line += self._text.count("\n", self._counted, self._at)
            self._counted = self._at
            if self._at < len(self._text):
                return self._text[self._at]
            if not self._read_more():
                return ""

    def _read_more(self) -> bool:
        check_size(self._text, self._at, len(self._text))
        # Doubling the window keeps a long row from being parsed many times.
        if more := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._text = self._text[self._at :] + more
            self._at = self._counted = 0
        return bool(more)
