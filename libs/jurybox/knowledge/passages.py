"""Packs a document's blocks into passages that fit a prompt and read alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Table, one_line
from jurybox.knowledge.limits import MAX_CHARACTERS, refuse_above
from jurybox.knowledge.splitting import split_text

MAX_PASSAGE = 1200
# A longer heading is a paragraph in the wrong style.
MAX_HEADING = 200
# A shorter piece says little alone, so it joins its neighbour even on another page.
_TINY = 200

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("[\x0b\x0c\r\x85\u2028\u2029]")


@dataclass(frozen=True)
class Section:
    """One passage. `heading` is its trail, "Leave > Carry-over", and `page` is where it starts in a PDF."""

    document: str
    heading: str
    page: int | None
    text: str


def passages(document: str, blocks: Iterable[Block]) -> Iterator[Section]:
    characters = 0
    for trail, body in _by_heading(blocks):
        heading = " > ".join(dict.fromkeys(heading.text for heading in trail))
        # With nothing under it, a heading is its own passage: it may be a notice in large type.
        for passage in _joined(body or [Paragraph(trail[-1].text, trail[-1].page)]):
            characters += len(passage.text)
            refuse_above(MAX_CHARACTERS, characters, "characters")
            yield Section(document, heading, passage.page, passage.text)


def _by_heading(blocks: Iterable[Block]) -> Iterator[tuple[list[Heading], list[Paragraph]]]:
    """Each trail of headings with the pieces under it. A heading with only subheadings is in their trails."""
    trail: list[Heading] = []
    body: list[Paragraph] = []
    for block in blocks:
        if not isinstance(block, Heading) or len(block.text) > MAX_HEADING:
            body += _pieces(block)
        elif title := one_line(_clean(block.text)):
            if body or (trail and block.level <= trail[-1].level):
                yield trail, body
            above = [heading for heading in trail if heading.level < block.level]
            trail, body = [*above, Heading(title, block.level, block.page)], []
    if body or trail:
        yield trail, body


def _pieces(block: Block) -> Iterator[Paragraph]:
    if isinstance(block, Table):
        return map(Paragraph, _table_pieces(block))
    return (Paragraph(piece, block.page) for piece in split_text(_clean(block.text), MAX_PASSAGE))


def _table_pieces(table: Table) -> Iterator[str]:
    header, rows = _lines(table.header), _lines(table.rows)
    if not header or not rows or len(header) > MAX_PASSAGE * 2 // 3:
        return split_text(f"{header}\n{rows}", MAX_PASSAGE)
    return (f"{header}\n{piece}" for piece in _whole_rows(rows, MAX_PASSAGE - len(header) - 1))


def _whole_rows(rows: str, room: int) -> Iterator[str]:
    piece = ""
    for row in rows.split("\n"):
        if piece and len(piece) + 1 + len(row) > room:
            yield from split_text(piece, room)
            piece = ""
        piece = f"{piece}\n{row}" if piece else row
    yield from split_text(piece, room)


def _lines(rows: list[list[str]]) -> str:
    cleaned = ([one_line(_clean(cell)).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cleaned if any(row))


def _joined(pieces: list[Paragraph]) -> Iterator[Paragraph]:
    passage, *others = pieces
    for piece in others:
        fits = len(passage.text) + 2 + len(piece.text) <= MAX_PASSAGE
        if fits and (piece.page == passage.page or min(len(passage.text), len(piece.text)) < _TINY):
            passage = Paragraph(f"{passage.text}\n\n{piece.text}", passage.page)
        else:
            yield passage
            passage = piece
    yield passage


def _clean(text: str) -> str:
    return _LINE_BREAK.sub("\n", _INVISIBLE.sub("", text))
