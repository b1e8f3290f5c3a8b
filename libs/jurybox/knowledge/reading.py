"""Reads one document into passages, or refuses it with the cause."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from jurybox.confinement import confined
from jurybox.errors import InputError
from jurybox.knowledge.blocks import Parsed
from jurybox.knowledge.limits import MAX_FILE_BYTES, UnreadableError, refuse_above
from jurybox.knowledge.passages import Section, passages

__all__ = ["FORMATS", "Reading", "Section", "read_document"]

# The module in `formats` for each extension. It is imported on first use, since parsers are slow to load.
FORMATS = {
    ".pdf": "pdf",
    **dict.fromkeys([".docx", ".docm"], "word"),
    **dict.fromkeys([".md", ".markdown", ".mdx"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".txt", ".text", ".rst"], "text"),
}


@dataclass(frozen=True)
class Reading:
    sections: list[Section]
    # What could not be read. Each names the document.
    warnings: list[str]


def read_document(name: str, content: bytes) -> Reading:
    """At least one passage, or an `InputError`. Safe to call from several threads at once."""
    return confined(read_unconfined, name, content)


def read_unconfined(name: str, content: bytes) -> Reading:
    try:
        parsed = _parse(name, content)
        sections = list(passages(name, parsed.blocks))
    except UnreadableError as error:
        raise InputError(f"{name}: {error}") from None
    if not sections:
        raise InputError(
            f"{name}: it has no text. If its words are pictures or come from a script, "
            "save a copy that holds them as text. Otherwise leave it out."
        )
    return Reading(sections, [f"{name}: {warning}" for warning in parsed.warnings])


def _parse(name: str, content: bytes) -> Parsed:
    extension = PurePath(name).suffix.lower()
    if extension not in FORMATS:
        kind = f"{extension} files" if extension else "files with no extension"
        raise UnreadableError(f"{kind} cannot be read. Save it as .docx, .pdf, .md, .html or .txt.")
    if not content:
        raise UnreadableError("the file is empty. Copy it again, or leave it out.")
    refuse_above(MAX_FILE_BYTES, len(content), "bytes")
    parsed: Parsed = import_module(f"jurybox.knowledge.formats.{FORMATS[extension]}").parse(content)
    return parsed
