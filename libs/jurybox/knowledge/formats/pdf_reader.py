"""Takes the lines of text out of a PDF, each with its place and size."""

import ctypes
import math
import re
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from jurybox.knowledge.blocks import one_line
from jurybox.knowledge.formats.pdf_pages import Line, Page
from jurybox.knowledge.limits import MAX_CHARACTERS, MAX_PAGES, UnreadableError, refuse_above

# PDFium marks a hyphen at the end of a line with one of these two characters, and leaves out the break.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
# The row of dots between a title and its page number, or an item and its price.
_LEADER = re.compile(r"(?:\. ?){6,}")
_LONGEST_LINE = 1000
_SPELLED_OUT = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\uf0b7": "•", "\uf0a7": "•"}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)


def read_pages(content: bytes) -> list[Page]:
    with closing(_open(content)) as document:
        refuse_above(MAX_PAGES, len(document), "pages")
        pages, characters = [], 0
        for position in range(len(document)):
            pages.append(_page(document, position))
            characters += sum(len(line.text) for line in pages[-1].lines)
            refuse_above(MAX_CHARACTERS, characters, "characters")
        _add_bookmarks(document, pages)
    return pages


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("it is encrypted. Save a copy with no password.") from None
        raise UnreadableError("it is damaged, or is not a PDF. Download or export it again.") from None


def _page(document: pdfium.PdfDocument, position: int) -> Page:
    try:
        with closing(document[position]) as page, closing(page.get_textpage()) as text:
            refuse_above(MAX_CHARACTERS, text.count_chars(), "characters")
            return Page(position + 1, _lines(text, page.get_bbox()), _is_picture(page))
    except pdfium.PdfiumError:
        return Page(position + 1)


def _is_picture(page: pdfium.PdfPage) -> bool:
    if raw.FPDFPage_CountObjects(page) > 20:
        return False
    boxes = [picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > math.prod(page.get_size()) / 2)


def _lines(page: pdfium.PdfTextPage, box: tuple[float, ...]) -> list[Line]:
    text = page.get_text_range(errors="replace")
    lines: list[Line] = []
    read = units = 0
    for match in _LINE.finditer(text):
        # PDFium counts in UTF-16.
        units += len(text[read : match.start()].encode("utf-16-le")) // 2
        read, written = match.start(), match[0].rstrip()
        ends = units, units + len(written.encode("utf-16-le")) // 2 - 1
        first, last = (raw.FPDFText_GetCharIndexFromTextIndex(page, end) for end in ends)
        line = _line(one_line(_LEADER.sub(" … ", written.translate(_SPELLED_OUT))), page, first, last, box)
        if lines and _carries_on(lines[-1], line):
            start = lines.pop()
            line = replace(start, text=f"{start.text} {line.text}", right=line.right)
        lines.append(line)
    return lines


def _carries_on(start: Line, rest: Line) -> bool:
    """PDFium also breaks a line after a raised character, and between some cells of a table."""
    is_level = abs(start.baseline - rest.baseline) < start.size / 2
    return is_level and rest.left > start.right - start.size and len(start.text) < _LONGEST_LINE


def _line(text: str, page: pdfium.PdfTextPage, first: int, last: int, box: tuple[float, ...]) -> Line:
    (x, y, size, angle), (last_x, last_y, last_size, _) = _character(page, first), _character(page, last)
    cos, sin = math.cos(angle), math.sin(angle)
    # The lower end, because the other may be a raised footnote mark.
    baseline = min(y * cos - x * sin, last_y * cos - last_x * sin)
    bottom, top = sorted([box[1] * cos - box[0] * sin, box[3] * cos - box[2] * sin])
    left, right = sorted([x * cos + y * sin, last_x * cos + last_y * sin])
    # The middle of three, because either end may be a bullet, a large initial or a footnote mark.
    size = sorted([size, last_size, _character(page, (first + last) // 2)[2]])[1]
    margin = min(top - baseline, baseline - bottom) / (top - bottom or 1)
    return Line(text, round(size, 1), left, right + size / 2, baseline, margin)


def _character(page: pdfium.PdfTextPage, index: int) -> tuple[float, float, float, float]:
    """Its origin, its size as printed, and the angle of its writing."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    raw.FPDFText_GetMatrix(page, index, matrix)
    size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    return x.value, y.value, size, math.atan2(matrix.b, matrix.a)


def _add_bookmarks(document: pdfium.PdfDocument, pages: list[Page]) -> None:
    for bookmark in document.get_toc():
        try:
            position = (destination := bookmark.get_dest()) and destination.get_index()
            if position is not None and position < len(pages):
                pages[position].bookmarks[one_line(bookmark.get_title())] = bookmark.level
        except UnicodeError:
            continue
