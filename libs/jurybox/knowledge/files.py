"""Finds the documents that a suite's `knowledge` patterns name."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from jurybox.errors import InputError
from jurybox.knowledge.reading import FORMATS

# These hold text but cannot be read. They are listed, so that they are refused by name and not missed.
_OTHER_DOCUMENTS = {".doc", ".odt", ".rtf", ".pages", ".epub", ".ppt", ".pptx", ".xls", ".xlsx", ".csv"}


def find_documents(folder: Path, patterns: Sequence[str]) -> list[tuple[str, Path]]:
    """Each document's name relative to the suite's folder, and its path, sorted and without repeats."""
    named: dict[str, Path] = {}
    for pattern in patterns:
        paths = _matches(folder, pattern.replace("\\", "/"))
        if not paths:
            raise InputError(
                f"knowledge: {pattern!r} matches no document in {folder.resolve()}. Paths are relative to "
                "the suite. Name a file, a folder, or a pattern such as handbook/**/*.pdf."
            )
        named |= {Path(os.path.relpath(path, folder)).as_posix(): path for path in paths}
    # Links can give one file several names. The first in order is kept.
    first_names = {named[name].resolve(): name for name in sorted(named, reverse=True)}
    return [(name, named[name]) for name in sorted(first_names.values())]


def _matches(folder: Path, pattern: str) -> list[Path]:
    if not pattern.strip():
        return []
    # A real name may hold brackets, as in "Leave [draft].pdf".
    literal = folder / pattern
    matched = [literal] if os.path.exists(literal) else _glob(folder, _in_any_case(pattern))  # noqa: PTH110
    inside = [path for match in matched if match.is_dir() for path in _glob(match, "**/*")]
    # Whoever names a folder or `*` means its documents, not their pictures and style sheets.
    means_all = pattern.endswith("*")
    return [
        path
        for path in [
            *filter(_is_document, inside),
            *(filter(_is_document, matched) if means_all else matched),
        ]
        if path.is_file() and not path.name.startswith("~$")
    ]


def _glob(folder: Path, pattern: str) -> list[Path]:
    # Unlike Path.glob, this passes over hidden files and takes absolute patterns.
    return [folder / match for match in glob.glob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207


def _in_any_case(pattern: str) -> str:
    """Makes `*.pdf` match `SCAN.PDF` too."""
    start, dot, extension = pattern.rpartition(".")
    if not dot or not extension.isalnum():
        return pattern
    return f"{start}." + "".join(f"[{letter.lower()}{letter.upper()}]" for letter in extension)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in FORMATS.keys() | _OTHER_DOCUMENTS
