"""Printing. Users' text is never read as markup, and cannot carry escape codes to the terminal."""

import re
import sys
import time
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from jurybox.phrases import counted, shortened

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WIDTH_WHEN_PIPED = 120


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text.replace("\r\n", "\n")), style)


def console(*, errors: bool = False) -> Console:
    is_terminal = (sys.stderr if errors else sys.stdout).isatty()
    return Console(
        stderr=errors,
        markup=False,
        highlight=False,
        emoji=False,
        width=None if is_terminal else _WIDTH_WHEN_PIPED,
    )


def say(text: str = "", style: str = "") -> None:
    # The terminal wraps, and not Rich, so that a path or a command can be copied whole.
    console().print(plain(text, style), soft_wrap=True)


def complain(text: str) -> None:
    console(errors=True).print(plain("Error: ", "bold red") + plain(text), soft_wrap=True)


def show_table(headings: list[str], rows: Iterable[Iterable[str | Text]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    console().print(table)


def age(seconds_since_1970: float) -> str:
    seconds = max(0, time.time() - seconds_since_1970)
    for unit, size in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}s"
    return counted(round(seconds), "second")


def clipped(text: str, length: int = 200) -> str:
    return shortened(" ".join(text[: 10 * length].split()), length)
