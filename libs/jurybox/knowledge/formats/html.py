"""Reads the text that a web page shows, without its scripts and navigation."""

import re
from contextlib import suppress

from lxml import etree
from lxml.etree import _Element as Element

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Parsed, flattened, linked, one_line
from jurybox.knowledge.formats.decoding import decode
from jurybox.knowledge.limits import MAX_DEPTH, MAX_TAGS, TOO_DEEP, UnreadableError, refuse_above
from jurybox.knowledge.tables import Cell, Row, table_blocks

_UNSHOWN = {
    *("del", "iframe", "nav", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "title")
}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "button", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "main"),
    *("p", "section", "summary", "td", "th", "tr", "ol", "ul"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SPACE = re.compile(r"\s+")
_CHARSET = re.compile(rb"""<meta[^<>]+charset=["']?([\w-]+)""", re.I)
# The parser drops whatever follows these, though browsers show it.
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.I)


def parse(content: bytes) -> Parsed:
    text, warnings = decode(_as_declared(content))
    return Parsed(html_blocks(text), warnings)


def _as_declared(content: bytes) -> bytes:
    """A page that is not UTF-8 usually names its encoding, which beats a guess."""
    declared = _CHARSET.search(content, 0, 4096)
    if declared and content.decode(errors="ignore").encode() != content:
        encoding = declared[1].decode().lower()
        with suppress(LookupError, UnicodeError):
            # Browsers read Latin-1 as Windows' superset of it, which has the euro sign.
            return content.decode("cp1252" if encoding == "iso-8859-1" else encoding).encode()
    return content


def html_blocks(text: str) -> list[Block]:
    refuse_above(MAX_TAGS, text.count("<"), "tags")
    # Without huge_tree, an embedded picture or deep nesting ends the parse silently.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(_DOCUMENT_END.sub("", text).encode(errors="ignore") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise UnreadableError(TOO_DEEP)
    return [] if root is None else _contents(root, 0)


def _contents(element: Element, depth: int) -> list[Block]:
    flow = _Flow()
    flow.add_children(element, depth)
    flow.end_paragraph()
    return flow.blocks


class _Flow:
    """Gathers running text until an element ends the paragraph."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text: list[str] = []
        self._marker = ""

    def end_paragraph(self) -> None:
        if text := "\n".join(map(one_line, "".join(self._text).split("\n"))).strip():
            self.blocks.append(Paragraph(self._marker + text))
            self._marker = ""
        self._text.clear()

    def add_children(self, element: Element, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        self._text.append(_SPACE.sub(" ", element.text or ""))
        number = _number(element, "start")
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                self._marker = f"{number}. " if element.tag == "ol" else "- "
                number += 1
            if _is_shown(child):
                self._add(child, depth + 1)
            self._text.append(_SPACE.sub(" ", child.tail or ""))

    def _add(self, element: Element, depth: int) -> None:
        tag = str(element.tag)
        if tag in _HEADINGS or tag in ("table", "pre"):
            self.end_paragraph()
            self.blocks += _set_apart(element, depth)
        elif tag in _BLOCKS or tag == "li":
            self.end_paragraph()
            self.add_children(element, depth)
            self.end_paragraph()
            self._marker = "" if tag == "li" else self._marker
        else:
            # Run together, 10<sup>2</sup> would read as 102.
            self._text.append({"br": "\n", "sup": "^"}.get(tag, ""))
            self.add_children(element, depth)
            if tag == "a":
                self._text.append(linked("".join(element.itertext()), element.get("href", "")))


def _is_shown(element: Element) -> bool:
    """Hidden elements count as shown, since they are mostly the folded answers of an FAQ."""
    is_permalink = element.tag == "a" and element.text in ("¶", "#")
    return element.tag not in _UNSHOWN and element.get("role") != "navigation" and not is_permalink


def _set_apart(element: Element, depth: int) -> list[Block]:
    if element.tag == "table":
        return _table(element, depth)
    if element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        return [Paragraph("".join(element.itertext()))]
    return [Heading(flattened(_contents(element, depth)), _HEADINGS[str(element.tag)])]


def _table(table: Element, depth: int) -> list[Block]:
    rows = []
    for row in table.xpath("tr | */tr"):
        cells = row.xpath("td | th")
        is_header = row.getparent().tag == "thead" or all(cell.tag == "th" for cell in cells)
        # A table's levels take more of the stack than others do.
        spans = [
            Cell(_contents(cell, depth + 3), _number(cell, "colspan"), _number(cell, "rowspan"))
            for cell in cells
        ]
        rows.append(Row(spans, is_header))
        for cell in cells:
            cell.clear(keep_tail=True)
    # What remains is the caption, and any text that is in no cell.
    return [*_contents(table, depth + 1), *table_blocks(rows)]


def _number(element: Element, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return max(int(value[:6]), 1) if value.isdecimal() else 1
