"""Turns a file's bytes into text."""

from pathlib import Path
from typing import TextIO

_SAMPLE_BYTES = 8_000_000
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "cp949", "cp950", "gb18030"),
]


def open_text(path: Path, *, newline: str | None = None) -> TextIO:
    """Opens a file in the encoding of its first megabytes. A byte-order mark may remain in the text."""
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise UnicodeError
    return path.open(encoding=match.encoding, newline=newline)
