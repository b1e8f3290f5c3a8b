"""A report's files. Each is written to disk first, so that no run is held in memory."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import APIRouter, Response

from jurybox_gateway.exports.records import write_results
from jurybox_gateway.exports.reports import PAGE, REPORT_FILES, write_report_files
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.fetching import report_of
from jurybox_gateway.web.results.reading import RevisionNumber
from jurybox_gateway.web.visit import AsViewer

router = APIRouter()
FileName = Literal["report.html", "report.json", "items.jsonl", "results.csv", "results.xlsx"]


@router.get("/runs/{run_id}/download/{name}")
async def download(visit: AsViewer, run_id: str, name: FileName, revision: RevisionNumber = 0) -> Response:
    report = await report_of(visit, run_id, revision)
    if report.decision and name == PAGE:
        page = f"/releases/{report.run_id}/download/{PAGE}"
        return visit.redirect(with_query(page, revision=report.revision))
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        if name in REPORT_FILES:
            await write_report_files(visit.api, report, path.parent, name)
        else:
            await write_results(visit.api, report.run_id, report.revision, path)
        return await visit.download_file(f"{report.run_id}-{name}", path)
