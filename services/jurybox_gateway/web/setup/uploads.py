"""Files on their way from a browser to the API."""

import shutil
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import IO

from jurybox.batches import in_batches
from jurybox.errors import InputError
from jurybox.knowledge.limits import MAX_FILE_BYTES
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.suites_pb2 import FileRole, PutSuiteFilesRequest

NAME_CHARACTERS = 60


async def files_upload(
    suite_id: str,
    role: FileRole.ValueType,
    *,
    target: str = "",
    documents: Iterable[Document] = (),
    records: Iterable[Record] = (),
) -> AsyncIterator[PutSuiteFilesRequest]:
    yield PutSuiteFilesRequest(id=suite_id, role=role, target=target)
    for files in in_batches(documents):
        yield PutSuiteFilesRequest(documents=files)
    for rows in in_batches(records):
        yield PutSuiteFilesRequest(records=rows)
    yield PutSuiteFilesRequest(last=True)


def document_from(name: str, file: IO[bytes]) -> Document:
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
    return Document(name=name, content=content)


def copied_to(folder: str, name: str, file: IO[bytes]) -> Path:
    """Under its own name, which says how to read it and which errors quote."""
    plain = "".join(filter(str.isprintable, name.replace("\\", "/").rpartition("/")[2]))
    path = Path(folder, plain[-NAME_CHARACTERS:].lstrip(".") or "upload")
    with path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    return path
