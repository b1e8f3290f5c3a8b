"""Removes running headers, footers and page numbers from a PDF's pages."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from jurybox.knowledge.formats.pdf_pages import Line, Page

_MARGIN = 0.13
_MOST_LINES = 4
_NUMBER = re.compile(r"\d{1,5}")


def without_running_lines(pages: list[Page], heading_size: float) -> list[Page]:
    """Drops each line that stands apart in a margin and recurs at the same height on other pages."""
    marks = [{line: _marks(line, page.number, heading_size) for line in _outer_lines(page)} for page in pages]
    # Where a page has nothing else, the lines in its margin may be its body.
    framing = [
        own for page, own in zip(pages, marks, strict=True) if len(own) < len(page.lines) or page.is_picture
    ]
    counts = Counter(mark for page in framing for mark in set().union(*page.values()))
    needed = 2 if len(pages) < 4 else 3
    kept = []
    for page, candidates in zip(pages, marks, strict=True):
        running = {line for line, own in candidates.items() if any(counts[mark] >= needed for mark in own)}
        kept.append(replace(page, lines=[line for line in page.lines if line not in running]))
    return kept


def _outer_lines(page: Page) -> list[Line]:
    """The lines at the top and the bottom that a gap parts from the body."""
    lines = sorted(page.lines, key=lambda line: line.baseline)
    outer = []
    for inwards in (lines, lines[::-1]):
        apart = len(inwards) if len(inwards) <= _MOST_LINES else 0
        for count, (line, following) in enumerate(pairwise(inwards[: _MOST_LINES + 1]), 1):
            if line.margin < _MARGIN and abs(following.baseline - line.baseline) > 2 * line.size:
                apart = max(apart, count)
        outer += [line for line in inwards[:apart] if line.margin < _MARGIN]
    return outer


def _marks(line: Line, page: int, heading_size: float) -> set[tuple[int, str]]:
    """What would be the same on other pages: the text, or the text with a number that counts the pages."""
    text = line.text
    # "Chapter 2" on page 2 is no page number.
    numbers = list(_NUMBER.finditer(text))[:12] if line.size < heading_size else []
    counted = [f"{text[: found.start()]}\0{int(found[0]) - page}\0{text[found.end() :]}" for found in numbers]
    return {(round(line.baseline / 4), form) for form in (text, *counted)}
