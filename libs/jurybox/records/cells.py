"""How text stands in a table's cell, so that writing and then reading loses nothing.

A blank cell is no value. Two words say what a blank cannot, and an apostrophe before a cell
makes the rest of it plain text, as it does in a spreadsheet.
"""

import re

EMPTY = "(empty)"
NOT_ASKED = "(not asked)"
# A cell that starts with none of these stands for itself.
SPECIAL_STARTS = "'("

_WORDS = rf"(?:{re.escape(EMPTY)}|{re.escape(NOT_ASKED)})\Z"
_FORMULA = r"[\t\r]|\s*[=+\-@]"
_AMBIGUOUS = re.compile(rf"'*(?:{_WORDS}|{_FORMULA})")
_CONTINUED = re.compile(r"(.+) \(continued (\d{1,5})\)", re.DOTALL)


def to_cell(text: str, *, typed: bool) -> str:
    """The cell for a text. A `typed` cell is marked as text, and so is never run as a formula."""
    if not text:
        return EMPTY
    if _AMBIGUOUS.match(text) and (not typed or text[0] in SPECIAL_STARTS):
        return f"'{text}"
    return text


def from_cell(cell: str) -> str:
    """The text in a cell."""
    if cell == EMPTY:
        return ""
    return cell[1:] if cell.startswith("'") and _AMBIGUOUS.match(cell) else cell


def continuation(column: str, part: int) -> str:
    """The heading of the column that holds a later part of a text too long for one cell."""
    return f"{column} (continued {part})"


def continued(heading: str) -> tuple[str, int] | None:
    """The column that this one continues, and which part it holds."""
    match = _CONTINUED.fullmatch(heading)
    return (match[1], int(match[2])) if match else None
