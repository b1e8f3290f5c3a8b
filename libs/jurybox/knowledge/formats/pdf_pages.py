"""A PDF's lines of text. Another process reads them, since only a process can be held to a memory limit."""

import json
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from typing import Any

from jurybox.knowledge.limits import (
    MAX_CHARACTERS,
    MAX_PAGES,
    MAX_PDF_MEMORY_BYTES,
    MAX_PDF_SECONDS,
    UnreadableError,
)

# The reader's exit status for a document that it refuses with a cause.
REFUSED = 65
_NEXT_STEP = "Export it again, or split it into smaller files."
# So that the memory limit is also that of all readers together.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Line:
    """Distances are in points, along and across the writing, so that a turned page reads the same."""

    text: str
    size: float
    left: float
    right: float
    baseline: float
    # The distance to the top or bottom of the page, whichever is nearer, as a share of its height.
    margin: float


@dataclass
class Page:
    number: int
    lines: list[Line] = field(default_factory=list)
    is_picture: bool = False
    # The level of each title in the document's outline that leads here.
    bookmarks: dict[str, int] = field(default_factory=dict)


def read_pages(content: bytes) -> list[Page]:
    limits = map(str, (MAX_PAGES, MAX_CHARACTERS, MAX_PDF_MEMORY_BYTES))
    command = [sys.executable, "-P", "-m", "jurybox.knowledge.formats.pdf_reader", *limits]
    try:
        with _ONE_AT_A_TIME:
            reader = subprocess.run(
                command, input=content, capture_output=True, timeout=MAX_PDF_SECONDS, check=False
            )
    except subprocess.TimeoutExpired:
        raise UnreadableError(f"it takes more than {MAX_PDF_SECONDS} seconds to read. {_NEXT_STEP}") from None
    if reader.returncode == REFUSED:
        raise UnreadableError(json.loads(reader.stdout))
    if reader.returncode:
        raise UnreadableError(
            f"it is damaged, or needs more than {MAX_PDF_MEMORY_BYTES // 10**6:,} MB to unpack. {_NEXT_STEP}"
        )
    return [_page(**json.loads(line)) for line in reader.stdout.splitlines()]


def _page(lines: list[dict[str, Any]], **rest: Any) -> Page:
    return Page(lines=[Line(**line) for line in lines], **rest)
