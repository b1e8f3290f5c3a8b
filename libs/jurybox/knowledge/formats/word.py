"""Reads a Word file as it would look with all tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Parsed, flattened, linked
from jurybox.knowledge.formats.word_numbering import Numbering
from jurybox.knowledge.formats.word_package import DAMAGED, Package, attribute, child, is_on, number, tag
from jurybox.knowledge.formats.word_styles import Styles
from jurybox.knowledge.limits import MAX_DEPTH, TOO_DEEP, UnreadableError
from jurybox.knowledge.tables import Cell, Row, table_blocks

# "Fallback" repeats a text box for older programs, and "rt" is a reading aid above Japanese words.
_PASSED_OVER = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "sectPr", "tcPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')
_UNREAD = {"altChunk": "an inserted file", "relIds": "a SmartArt diagram", "OLEObject": "an embedded object"}


def parse(content: bytes) -> Parsed:
    package = Package(content)
    name = package.related("", "officeDocument") or "word/document.xml"
    body = child(package.part(name), "body")
    if body is None:
        raise UnreadableError(DAMAGED)
    warnings = [
        f"it holds {what}, whose text was not read. If that matters, save the file as PDF."
        for kind, what in _UNREAD.items()
        if next(body.iter(f"{{*}}{kind}"), None) is not None
    ]
    return Parsed(_Reader(package, name).blocks(body, 0), warnings)


@dataclass
class _Line:
    """What has been found so far in one paragraph."""

    parts: list[str] = field(default_factory=list)
    boxes: list[Block] = field(default_factory=list)
    # Where the text of a link field starts among the parts, and its address.
    open_field: tuple[int, str] | None = None

    def end_link(self, start: int, address: str) -> None:
        self.parts.append(linked("".join(self.parts[start:]), address))


class _Reader:
    def __init__(self, package: Package, name: str) -> None:
        def entries(kind: str) -> list[Element]:
            return list(package.part(part)) if (part := package.related(name, kind)) else []

        self._styles = Styles(entries("styles"))
        self._numbering = Numbering(entries("numbering"))
        self._links = package.links(name)
        self._notes: dict[tuple[str, str], tuple[Element, dict[str, str]]] = {}
        for kind in ("footnote", "endnote"):
            if part := package.related(name, f"{kind}s"):
                links = package.links(part)
                for note in package.part(part):
                    self._notes[f"{kind}Reference", attribute(note, "id")] = note, links

    def blocks(self, container: Element, depth: int) -> list[Block]:
        found: list[Block] = []
        for element in _within(container, "p", "tbl"):
            found += (
                self._paragraph(element, depth + 2)
                if tag(element) == "p"
                else self._table(element, depth + 3)
            )
        return found

    def _paragraph(self, paragraph: Element, depth: int) -> list[Block]:
        if self._styles.is_in_table_of_contents(paragraph):
            return []
        line = _Line()
        self._gather(paragraph, line, depth)
        if not (text := "".join(line.parts)).strip():
            return line.boxes
        list_id, indent = (self._styles.setting(paragraph, "numPr", name) for name in ("numId", "ilvl"))
        text = self._numbering.next_marker(attribute(list_id), number(indent, 0)) + text
        level = self._styles.heading_level(paragraph)
        return [Paragraph(text) if level is None else Heading(text, level), *line.boxes]

    def _gather(self, parent: Element, line: _Line, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        for element in parent:
            name = tag(element)
            if name == "t":
                line.parts.append(element.text or "")
            elif name == "r":
                self._run(element, line, depth + 2)
            elif name in _CHARACTERS:
                line.parts.append(_CHARACTERS[name])
            elif name == "txbxContent":
                line.boxes += self.blocks(element, depth + 1)
            elif name in ("footnoteReference", "endnoteReference"):
                line.parts.append(self._note(element, depth + 1))
            elif name in ("instrText", "fldChar"):
                _follow_field(element, line)
            elif name not in _PASSED_OVER:
                self._wrapper(element, line, depth + 2)

    def _wrapper(self, element: Element, line: _Line, depth: int) -> None:
        start = len(line.parts)
        self._gather(element, line, depth)
        if tag(element) == "hyperlink":
            line.end_link(start, self._links.get(attribute(element, "id"), ""))

    def _run(self, run: Element, line: _Line, depth: int) -> None:
        look = child(run, "rPr")
        if is_on(child(look, "vanish")):
            return
        # Run together, 10 and a raised 2 would read as 102.
        if attribute(child(look, "vertAlign")) == "superscript" and (run.findtext("{*}t") or "").isdigit():
            line.parts.append("^")
        self._gather(run, line, depth)

    def _note(self, reference: Element, depth: int) -> str:
        """A note stands where it is cited, so that it stays with the sentence that it qualifies."""
        if (found := self._notes.pop((tag(reference), attribute(reference, "id")), None)) is None:
            return ""
        outer_links, (note, self._links) = self._links, found
        text = flattened(self.blocks(note, depth))
        self._links = outer_links
        return f" [{text}]" if text else ""

    def _table(self, table: Element, depth: int) -> list[Block]:
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        rows = []
        above: dict[int, Cell] = {}
        for row in _within(table, "tr"):
            if child(row, "trPr", "del") is not None:
                continue
            column = number(child(row, "trPr", "gridBefore"), 0)
            cells = [Cell([], column)] if column else []
            current = {}
            for element in _within(row, "tc"):
                cell = Cell(self.blocks(element, depth), number(child(element, "tcPr", "gridSpan"), 1) or 1)
                merge = child(element, "tcPr", "vMerge")
                if merge is not None and attribute(merge) != "restart" and column in above:
                    cell = above[column]
                    cell.rows += 1
                else:
                    cells.append(cell)
                current[column] = cell
                column += cell.columns
            above = current
            rows.append(Row(cells, is_on(child(row, "trPr", "tblHeader"))))
        return table_blocks(rows)


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The children with these names, also inside wrappers such as content controls and insertions."""
    for element in parent:
        if tag(element) in names:
            yield element
        elif tag(element) not in _PASSED_OVER:
            yield from _within(element, *names)


def _follow_field(element: Element, line: _Line) -> None:
    """A pasted link is often a field: first its address, then its text, then an end mark."""
    if link := _LINK_FIELD.search(element.text or ""):
        line.open_field = len(line.parts), link[1]
    elif line.open_field and attribute(element, "fldCharType") == "end":
        line.end_link(*line.open_field)
        line.open_field = None
