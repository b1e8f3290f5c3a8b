"""The claims of a response, and the label that verdicts on them come to."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from jurybox_core.scale import CLAIM_SCALE, NOT_APPLICABLE

# Beyond this, neighbours are joined, so that a judge's reply stays bounded.
MOST_CLAIMS = 60
# The segmenter slows down on one very long line, so it is given such a line in parts.
_SEGMENTED_AT_ONCE = 5000
_NARROWEST_WRAP = 50

_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
_LIST_MARK = re.compile(r"\s*(?:(?:[-*+–>]|#{1,6})\s+|[•◦▪‣·]\s*)*")
_NUMBERING = re.compile(r"[*_]*\(?(?:\d{1,3}|[^\W\d_])[.)][*_]*\s")
# The Greek question mark is nearly always typed as a semicolon. Chinese stops need no space after them.
_STOP = re.compile(r"(?:(?<=[\u0370-\u03ff\u1f00-\u1fff]);|\u037e)[»”\")]*\s|[。！？]+[」』”’）]*")
_CITATIONS = re.compile(r"(?:\[[^\s\[\]]{1,80}\][\s,.]*+)++")
_MARKUP = frozenset("|+=`~<>")


class ClaimVerdict(StrEnum):
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    NOT_CHECKABLE = "not_checkable"


class Claim(NamedTuple):
    """Its offsets in the response count code points."""

    start: int
    end: int
    text: str


def label_of(verdicts: Collection[ClaimVerdict]) -> str:
    """One unsupported claim fails a response. With nothing to check, it neither passes nor fails."""
    if ClaimVerdict.UNSUPPORTED in verdicts:
        return CLAIM_SCALE.worst()
    return CLAIM_SCALE.best() if ClaimVerdict.SUPPORTED in verdicts else NOT_APPLICABLE


def split_claims(response: str, locale: str = "") -> list[Claim]:
    """Each sentence, list entry and table row, in order. Only spacing, bullets and rules are left out."""
    language = locale.partition("-")[0]
    pieces = (
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for line in _lines(response)
        for start, end in pairwise(_cuts(response, *line, "en" if language in ("", "und") else language))
        if _says_something(piece := response[start:end])
    )
    spans: list[tuple[int, int]] = []
    for start, end in pieces:
        # A citation after the full stop belongs to its sentence. Alone, it would look unsupported.
        if spans and _CITATIONS.fullmatch(response, start, end):
            start = spans.pop()[0]
        spans.append((start, end))
    count = min(len(spans), MOST_CLAIMS)
    firsts = [math.ceil(number * len(spans) / count) for number in range(count)] + [len(spans)]
    joined = ((spans[first][0], spans[following - 1][1]) for first, following in pairwise(firsts))
    return [Claim(start, end, response[start:end]) for start, end in joined]


def _lines(text: str) -> list[tuple[int, int]]:
    """A long line that goes on with a small letter is one line."""
    lines: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        words = line[0].lstrip()
        if (
            lines
            and words[:1].islower()
            and not _NUMBERING.match(words)
            and _wraps(text, *lines[-1], line.start())
        ):
            lines[-1] = lines[-1][0], line.end()
        else:
            lines.append(line.span())
    return lines


def _wraps(text: str, start: int, end: int, following: int) -> bool:
    """Whether a line may have been broken only for its width."""
    return end - start >= _NARROWEST_WRAP and text[end - 1] != "|" and text[end:following] in ("\n", "\r\n")


def _cuts(text: str, start: int, end: int, language: str) -> list[int]:
    """Where a line's claims begin, and where the last ends."""
    if mark := _LIST_MARK.match(text, start, end):
        start = mark.end()
    if text.startswith("|", start):  # a cell means little without the rest of its row
        return [start, end]
    # An entry's number is no sentence, but may be part of one, as in "1. Mai ist ein Feiertag".
    numbering = _NUMBERING.match(text, start, end)
    words = numbering.end() if numbering else start
    stops = (stop.end() for stop in _STOP.finditer(text, words, end))
    return sorted({start, end, *stops, *_sentence_starts(text, words, end, language)})


def _sentence_starts(text: str, start: int, end: int, language: str) -> Iterator[int]:
    """Of every sentence but the first."""
    # Only runs that split claims load it.
    from sentencex import segment  # type: ignore[import-untyped]

    for offset in range(start, end, _SEGMENTED_AT_ONCE):
        part, position = text[offset : min(offset + _SEGMENTED_AT_ONCE, end)], 0
        for sentence in filter(None, map(str.strip, segment(language, part))):
            if (found := part.find(sentence, position)) >= 0:
                if position:
                    yield offset + found
                position = found + len(sentence)


def _says_something(piece: str) -> bool:
    return any(
        not (character.isspace() or character in _MARKUP or unicodedata.category(character)[0] == "P")
        for character in piece
    )
