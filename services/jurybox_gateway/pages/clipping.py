"""Cuts users' text to a length that a page can carry, and keeps count of what was cut."""

from typing import NamedTuple

from jurybox.phrases import shortened

NAME_LIMIT = 80


class Clipped(NamedTuple):
    text: str
    characters_cut: int


def clip(text: str, limit: int | None) -> Clipped:
    # A note that a few characters are missing would be longer than they are.
    if limit is None or len(text) <= limit * 1.1:
        return Clipped(text, 0)
    return Clipped(text[:limit], len(text) - limit)


def shorten(text: str, limit: int = NAME_LIMIT) -> str:
    """For names and one-line previews, where an ellipsis says enough."""
    return shortened(text, limit)
