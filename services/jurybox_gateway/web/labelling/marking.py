"""The assistant's highlights, as pieces of the response and of each passage."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import Highlight


class Span(NamedTuple):
    number: int
    start: int
    end: int


class Piece(NamedTuple):
    text: str
    # The claims that cover it. Two claims often rest on the same words.
    numbers: list[int]
    # Those of them that end with it, which is where their number is shown.
    ending: list[int]


class Marked(NamedTuple):
    response: list[Piece]
    # By the passage's index, for those that hold any evidence.
    passages: dict[int, list[Piece]]
    with_evidence: set[int]


def marked(record: Record, highlights: Sequence[Highlight]) -> Marked:
    """Claims are numbered in the order in which they are read."""
    claims: list[Span] = []
    evidence: dict[int, list[Span]] = {}
    for number, each in enumerate(sorted(highlights, key=lambda each: (each.start, each.end)), 1):
        claims.append(Span(number, each.start, each.end))
        if each.HasField("passage"):
            evidence.setdefault(each.passage, []).append(Span(number, each.evidence_start, each.evidence_end))
    return Marked(
        list(pieces(record.response, claims)) if claims else [],
        {index: list(pieces(record.context[index].text, spans)) for index, spans in evidence.items()},
        {span.number for spans in evidence.values() for span in spans},
    )


def pieces(text: str, spans: Iterable[Span]) -> Iterator[Piece]:
    """The whole text, cut wherever a span starts or ends."""
    spans = list(spans)
    cuts = {0, len(text), *(place for span in spans for place in (span.start, span.end))}
    for start, end in pairwise(sorted(cuts)):
        covering = [span for span in spans if span.start <= start < span.end]
        yield Piece(
            text[start:end],
            [span.number for span in covering],
            [span.number for span in covering if span.end == end],
        )
