"""Sheets to label in a spreadsheet: out, and in again."""

import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Response, UploadFile
from fastapi.responses import FileResponse

from jurybox.api import given_by, label_upload
from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.records import read_records
from jurybox_gateway.exports.records import write_spooled
from jurybox_gateway.exports.sheets import ANONYMOUS, write_run_sheet
from jurybox_gateway.web.fetching import report_of
from jurybox_gateway.web.labelling.standing import standing_address, standing_page, suite_of
from jurybox_gateway.web.setup.uploads import copied_to
from jurybox_gateway.web.visit import AsEditor
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamLabelsRequest

router = APIRouter(prefix="/runs/{run_id}/labelling")
NOTHING = {
    "sample": "The sample is labelled, so its sheet would be empty.",
    "review": "The review queue is empty, so its sheet would be too.",
    "labels": "This suite has no labels to export yet.",
}


def _scratch_folder() -> Iterator[Path]:
    """It lasts until the response has been sent."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


Scratch = Annotated[Path, Depends(_scratch_folder)]


@router.get("/sheet")
async def export_sheet(
    visit: AsEditor,
    run_id: str,
    items: Literal["sample", "review", "labels"],
    suffix: Literal["csv", "xlsx"],
    folder: Scratch,
) -> Response:
    report = await report_of(visit, run_id)
    file = folder / f"{report.run_id}-{items}.{suffix}"
    if items == "labels":
        parts = visit.api.stream_labels(StreamLabelsRequest(suite=await suite_of(visit, run_id)))
        rows = await write_spooled(file, (record async for part in parts for record in part.records))
    else:
        rows = await write_run_sheet(visit.api, report, file, review=items == "review")
    if not rows:
        return visit.redirect(standing_address(report.run_id), NOTHING[items])
    return FileResponse(file, filename=file.name)


@router.post("/import")
async def import_sheet(
    visit: AsEditor, run_id: str, sheet: UploadFile, folder: Scratch, reviewer: Annotated[str, Form()] = ""
) -> Response:
    reviewer = reviewer.strip()
    file = await asyncio.to_thread(copied_to, str(folder), sheet.filename or "", sheet.file)
    try:
        records = given_by(reviewer, read_records(file)) if reviewer else _named(read_records(file))
        imported = await visit.api.import_labels(label_upload(records, run_id))
    except InputError as error:
        return await standing_page(visit, run_id, status=400, error=str(error), reviewer=reviewer)
    notice = f"Stored {counted(imported.labels, 'label')}."
    if imported.unlabelled_rows:
        notice += f" {counted(imported.unlabelled_rows, 'row')} had no label."
    if imported.replaced:
        notice += f" {counted(imported.replaced, 'label')} replaced an earlier one by the same reviewer."
    return visit.redirect(standing_address(run_id), notice)


def _named(records: Iterable[Record]) -> Iterator[Record]:
    """Two people's sheets with no name on them would replace each other's labels."""
    for record in records:
        if ANONYMOUS in record.human:
            raise InputError(
                "The sheet does not name its reviewer. Say who labelled it, and choose the file again."
            )
        yield record
