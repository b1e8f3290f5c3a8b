"""Turns the bytes of a text, Markdown or HTML document into text, in the same way as a record file."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from jurybox.knowledge.limits import MAX_CHARACTERS, UnreadableError, refuse_above
from jurybox.records.text_files import open_text

_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_NOT_TEXT = "it is not text in a known encoding. Save it as UTF-8, or give it its right extension."


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text, with every line ending as a line feed, and a warning if the encoding was a guess."""
    if content.startswith(_BINARY_STARTS):
        raise UnreadableError(_NOT_TEXT)
    with TemporaryDirectory() as folder:
        path = Path(folder, "A document")
        path.write_bytes(content)
        try:
            with open_text(path) as file:
                text, encoding = file.read(MAX_CHARACTERS + 1), file.encoding
        except UnicodeError:
            raise UnreadableError(_NOT_TEXT) from None
    refuse_above(MAX_CHARACTERS, len(text), "characters")
    text, controls = _CONTROL.subn("", text.removeprefix("\ufeff"))
    if controls > 8 + len(text) / 50:
        raise UnreadableError(_NOT_TEXT)
    # Text copied from a web page has no-break spaces, after which `#` would start no heading.
    text = _TERMINAL_COLOUR.sub("", text).replace("\xa0", " ")
    guess = f"it is not UTF-8 and was read as {encoding}. If letters look wrong, save it as UTF-8."
    return text, [] if encoding.startswith("utf") else [guess]
