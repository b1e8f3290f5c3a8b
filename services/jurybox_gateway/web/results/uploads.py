"""A form that brings several files."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from starlette.datastructures import UploadFile

from jurybox_gateway.web.setup.uploads import copied_to
from jurybox_gateway.web.visit import Visit


async def typed_and_files(visit: Visit) -> tuple[dict[str, str], list[UploadFile]]:
    form = await visit.form()
    typed = {name: value.strip() for name, value in form.items() if isinstance(value, str)}
    return typed, [file for file in form.getlist("files") if isinstance(file, UploadFile) and file.filename]


def saved(files: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Each in a folder of its own, since two may share a name."""
    return [copied_to(mkdtemp(dir=folder), file.filename or "", file.file) for file in files]
