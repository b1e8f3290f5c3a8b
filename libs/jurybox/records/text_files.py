"""Turns a file's bytes into text."""

import logging
import math
from pathlib import Path
from typing import TextIO

_log = logging.getLogger(__name__)

_SAMPLE_BYTES = 4_000_000
_UTF8_CONTINUATIONS = bytes(range(0x80, 0xC0))
_WINDOWS_CODE_PAGES = [*(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949, 950)), "gb18030"]


def open_text(path: Path, *, newline: str | None = None) -> TextIO:
    """Opens a file in the encoding of its first megabytes. A byte-order mark may remain in the text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _sample(path),
        steps=1,
        chunk_size=2**16,
        # By default the library rejects valid UTF-8 that looks untidy, as code and emoji do.
        threshold=math.inf,
        cp_isolation=["utf_8", "utf_16", "utf_32", *_WINDOWS_CODE_PAGES],
        # A response that mentions `charset=latin-1` says nothing about its file.
        preemptive_behaviour=False,
    )
    if not matches:
        raise UnicodeError
    # UTF-8 wherever it fits, then the tidiest reading, then the commonest code page.
    best = min(
        matches, key=lambda m: (m.encoding != "utf_8", m.chaos, "cp1252" not in m.could_be_from_charset)
    )
    # Pages that read the sample alike come as one match, under the first one's name.
    is_western = best.encoding in _WINDOWS_CODE_PAGES and "cp1252" in best.could_be_from_charset
    encoding = "cp1252" if is_western else best.encoding
    if encoding in _WINDOWS_CODE_PAGES:
        _log.warning(
            "%s is not UTF-8 and was read as %s. If letters look wrong, save it as UTF-8.",
            path.name,
            encoding,
        )
    return path.open(encoding=encoding, newline=newline)


def _sample(path: Path) -> bytearray:
    with path.open("rb") as file:
        sample = bytearray(file.read(_SAMPLE_BYTES))
        # A sample that ended inside a character would be valid in no encoding.
        while not sample[-1:].isascii() and (more := file.read(4)):
            sample += more
            if len(sample) > 2 * _SAMPLE_BYTES:
                return sample.rstrip(_UTF8_CONTINUATIONS)[:-1]
    return sample
