"""Reads Markdown. The parser only finds the blocks: their text stays as written, which models read well."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Parsed, Table
from jurybox.knowledge.formats.decoding import decode
from jurybox.knowledge.formats.html import html_blocks
from jurybox.knowledge.limits import MAX_MARKDOWN_LINES, refuse_above

# It must start with a key, or the text between two rules would pass for front matter.
_FRONT_MATTER = re.compile(
    r"\s*(?:---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=].*\n(?:.*\n){0,200}?)(?:---|\+\+\+|\.\.\.)[ \t]*$", re.M
)
_TITLE = re.compile(r"^title *[:=] *([^>|\s].*)", re.M)
_EMBEDDED_FILE = re.compile(r"data:[\w/+.-]{1,80};base64,[\w+/=]+")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.S)
_ANCHOR = re.compile(r"\{#[\w-]+\}$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def parse(content: bytes) -> Parsed:
    text, warnings = decode(content)
    refuse_above(MAX_MARKDOWN_LINES, text.count("\n") + 1, "lines")
    blocks: list[Block] = []
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if title := _TITLE.search(front_matter[1]):
            blocks.append(Heading(title[1].strip().strip("\"'"), level=0))
    return Parsed([*blocks, *_blocks(_EMBEDDED_FILE.sub("", text))], warnings)


def _blocks(text: str) -> Iterator[Block]:
    """Every line is in exactly one block, so what the parser passes over is still kept."""
    lines = text.split("\n")
    tokens = MarkdownIt().enable("table").disable("inline").parse(text)
    inline = MarkdownIt()
    start, kind = 0, ""
    for position, token in enumerate(tokens):
        if not token.map or (token.level and token.type != "table_open"):
            continue
        first, end = token.map
        # Paragraphs of HTML that follow each other may be one table with blank lines in it.
        if not (kind == token.type == "html_block"):
            yield from _prose(lines[start:first], kind)
            start, kind = first, token.type
        if kind == "heading_open":
            yield Heading(_title(inline.parseInline(tokens[position + 1].content)), int(token.tag[1]))
        elif kind == "table_open":
            header, _, *rows = map(_cells, lines[first:end])
            yield Table([header], rows)
        if kind in ("heading_open", "table_open", "hr"):
            start = end
    yield from _prose(lines[start:], kind)


def _prose(lines: list[str], kind: str) -> list[Block]:
    text = "\n".join(lines)
    if kind == "html_block":
        return html_blocks(text)
    return [Paragraph(text if kind in ("fence", "code_block") else _COMMENT.sub("", text))]


def _title(tokens: list[Token]) -> str:
    shown = (child for child in tokens[0].children or [] if child.type != "html_inline")
    return _ANCHOR.sub("", "".join(" " if child.tag == "br" else child.content for child in shown))


def _cells(line: str) -> list[str]:
    """Unlike the parser's own cells, these include any beyond the header's."""
    inner = line.strip().lstrip("> ").removeprefix("|").removesuffix("|")
    return [cell.replace(r"\|", "|") for cell in _CELL_BORDER.split(inner)]
