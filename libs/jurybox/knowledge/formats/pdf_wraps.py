"""Joins the lines of a PDF paragraph again where the page's width broke them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from jurybox.knowledge.formats.pdf_pages import Line

_WIDE = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_ITEM = re.compile(r"[•◦▪●■‣]|(?:[-–*]|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.)\s")
# "Urlaubs- und Krankheitstage" and "full- or part-time" keep their hyphen and their space.
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie"}


def is_wrapped(line: Line, following: Line, right_edge: float) -> bool:
    """Whether the line ended only because the next word did not fit."""
    if _ITEM.match(following.text):
        return False
    if line.text.endswith("-") and line.text[-2:-1].isalpha():
        return True
    width, letters = line.right - line.left, len(line.text) + len(_WIDE.findall(line.text))
    word = 2 if _WIDE.match(following.text) else len(following.text.partition(" ")[0])
    is_full = right_edge - line.right < (word + 3) * line.size * 0.6
    # A table's row is as wide as a full line, but mostly empty.
    return is_full and 12 * line.size < width < 0.68 * line.size * letters


class Unwrapper:
    """Tells a hyphen that belongs to a word from one that only broke it, by the document's other words."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.text.lower())[is_broken:]
            is_broken = line.text.endswith("-")
            self._words.update(words[:-1] if is_broken else words)

    def text(self, lines: list[Line]) -> str:
        right_edge = max(line.right for line in lines)
        parts = [
            self.before(line.text, following.text)
            if is_wrapped(line, following, right_edge)
            else f"{line.text}\n"
            for line, following in pairwise(lines)
        ]
        return "".join([*parts, lines[-1].text])

    def before(self, text: str, following: str) -> str:
        """The text, ready for what follows to be appended."""
        if _WIDE.match(text[-1]) and _WIDE.match(following):
            return text
        if text.endswith("\xad"):
            return text[:-1]
        start, end = text[-100:].rpartition(" ")[2], _WORD.match(following)
        if len(start) < 2 or not start.endswith("-") or not end or end[0] in _CONJUNCTIONS:
            return f"{text} "
        return text[:-1] if self._is_one_word(start, end[0]) else text

    def _is_one_word(self, start: str, end: str) -> bool:
        if not start[-2].isalpha() or "/" in start or "@" in start:
            return False
        start = _WORD.findall(start.lower())[-1]
        if f"{start}-{end.lower()}" in self._words:
            return False
        if start + end.lower() in self._words:
            return True
        return end[0].islower() and not {start, end} <= self._words
