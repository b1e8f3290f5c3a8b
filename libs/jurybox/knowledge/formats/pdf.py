"""Reads a PDF: rebuilds headings and paragraphs from its lines, and names the pages with no text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from jurybox.knowledge.blocks import Block, Heading, Paragraph, Parsed, one_line
from jurybox.knowledge.formats.pdf_margins import without_running_lines
from jurybox.knowledge.formats.pdf_pages import Line, Page
from jurybox.knowledge.formats.pdf_reader import read_pages
from jurybox.knowledge.formats.pdf_wraps import Unwrapper, is_wrapped
from jurybox.knowledge.limits import UnreadableError
from jurybox.knowledge.passages import MAX_HEADING
from jurybox.knowledge.splitting import SENTENCE_END

_HEADING_SCALE = 1.15
# A scan may carry this much real text, such as the scanner's stamp.
_STAMP_CHARACTERS = 100
# What a font gives when the file does not say which letters its shapes are.
_UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_FULL_STOPS = tuple(".!?:。！？")
_NEXT_STEP = "Run text recognition (OCR) on it, or use the file that it was made from."


def parse(content: bytes) -> Parsed:
    pages = read_pages(content)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    heading_size = max(sizes, key=sizes.__getitem__, default=0) * _HEADING_SCALE
    pages = without_running_lines([_legible(page) for page in pages], heading_size)
    unread = [page.number for page in pages if _lacks_text(page)]
    if len(unread) == len(pages):
        raise UnreadableError(f"no page has text that can be read; it may be scanned. {_NEXT_STEP}")
    return Parsed(_blocks(pages, heading_size), [_warning(unread)] if unread else [])


def _legible(page: Page) -> Page:
    text = "".join(line.text for line in page.lines)
    return Page(page.number) if len(_UNMAPPED.findall(text)) > len(text) / 3 else page


def _lacks_text(page: Page) -> bool:
    return sum(len(line.text) for line in page.lines) < (_STAMP_CHARACTERS if page.is_picture else 1)


def _warning(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]} has no text; it may be scanned. {_NEXT_STEP}"
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {listed} have no text; they may be scanned. {_NEXT_STEP}"


def _blocks(pages: list[Page], heading_size: float) -> list[Block]:
    unwrapper = Unwrapper(line for page in pages for line in page.lines)
    spacing = _line_spacing(pages)
    blocks: list[Block] = []
    previous: list[Line] = []
    for page in pages:
        for lines in _paragraphs(page, spacing):
            text = unwrapper.text(lines)
            if (level := _heading_level(text, lines[0].size, page, heading_size)) is not None:
                blocks.append(Heading(text, level, page.number))
            elif (
                blocks
                and isinstance(last := blocks[-1], Paragraph)
                and last.text
                and _runs_on(previous, lines)
            ):
                # Only the rest of the sentence moves back, so that page numbers stay true.
                end = found.end() if (found := SENTENCE_END.search(text)) else len(text)
                blocks[-1] = Paragraph(unwrapper.before(last.text, text) + text[:end], last.page)
                blocks.append(Paragraph(text[end:], page.number))
            else:
                blocks.append(Paragraph(text, page.number))
            previous = lines
    return blocks


def _line_spacing(pages: list[Page]) -> float:
    """The usual distance between a paragraph's lines, in multiples of their size."""
    steps = Counter(
        round((line.baseline - following.baseline) / line.size, 1)
        for page in pages
        for line, following in pairwise(page.lines)
        if line.size and line.size == following.size and not line.text.endswith(_FULL_STOPS)
    )
    return next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.2)


def _paragraphs(page: Page, spacing: float) -> Iterator[list[Line]]:
    lines = page.lines[:1]
    for line, following in pairwise(page.lines):
        step = (line.baseline - following.baseline) / (line.size or 1)
        is_bookmarked = line.text in page.bookmarks or following.text in page.bookmarks
        if is_bookmarked or abs(line.size - following.size) > 0.6 or not -1 < step < spacing * 1.2:
            yield lines
            lines = []
        lines.append(following)
    if lines:
        yield lines


def _heading_level(text: str, size: float, page: Page, heading_size: float) -> int | None:
    """Larger type ranks higher. Below all of it come the outline's titles that are set like the body."""
    if len(text) > MAX_HEADING or not any(map(str.isalpha, text)):
        return None
    if size >= heading_size and not text.endswith((".", "。")):
        return -round(size)
    return page.bookmarks.get(one_line(text))


def _runs_on(previous: list[Line], lines: list[Line]) -> bool:
    """Whether a sentence carries on at the top of the next column or page."""
    if not previous or previous[-1].text.endswith(_FULL_STOPS):
        return False
    last, first = previous[-1], lines[0]
    is_higher = first.baseline > last.baseline and first.size == last.size
    return is_higher and is_wrapped(last, first, max(line.right for line in previous))
