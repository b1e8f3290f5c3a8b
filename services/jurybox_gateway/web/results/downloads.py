"""A report's files. Each is written to disk first, so that no run is held in memory."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

from fastapi import APIRouter, Response

from jurybox_gateway.exports.records import write_results
from jurybox_gateway.exports.reports import PAGE, REPORT_FILES, write_report_files
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.results.reading import RevisionNumber
from jurybox_gateway.web.visit import AsViewer
from jurybox_proto.service_pb2 import GetReportRequest

router = APIRouter()
FileName = Literal["report.html", "report.json", "items.jsonl", "results.csv", "results.xlsx"]
BYTES_AT_ONCE = 2**18


@router.get("/runs/{run_id}/download/{name}")
async def download(visit: AsViewer, run_id: str, name: FileName, revision: RevisionNumber = 0) -> Response:
    report = (await visit.api.get_report(GetReportRequest(run_id=run_id, revision=revision))).report
    if report.decision and name == PAGE:
        page = f"/releases/{report.run_id}/download/{PAGE}"
        return visit.redirect(with_query(page, revision=report.revision))
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        if name in REPORT_FILES:
            await write_report_files(visit.api, report, path.parent, name)
        else:
            await write_results(visit.api, report.run_id, report.revision, path)
        # The open file outlives its folder, so nothing is left on disk however the download ends.
        file = await asyncio.to_thread(lambda: path.open("rb"))
    return visit.download(f"{report.run_id}-{name}", _contents(file))


def _contents(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, BYTES_AT_ONCE), b"")
