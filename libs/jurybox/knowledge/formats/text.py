"""Reads plain text: paragraphs between blank lines, and headings that are underlined."""

import re

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Parsed
from jurybox.knowledge.formats.decoding import decode

_BLANK_LINE = re.compile(r"\n\s*\n|\f")
_UNDERLINED = re.compile(r"(.+)\n(={3,}|-{3,}|~{3,})[ \t]*(?:\n|$)")


def parse(content: bytes) -> Parsed:
    text, warnings = decode(content)
    blocks: list[Block] = []
    for paragraph in map(str.strip, _BLANK_LINE.split(text)):
        heading = _UNDERLINED.match(paragraph)
        if heading:
            blocks.append(Heading(heading[1], level="=-~".index(heading[2][0])))
        blocks.append(Paragraph(paragraph[heading.end() if heading else 0 :]))
    return Parsed(blocks, warnings)
