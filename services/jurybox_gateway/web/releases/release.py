"""One release: its progress, its decision and its files."""

from typing import Literal

from fastapi import APIRouter, Response

from jurybox.errors import NotFoundError
from jurybox_gateway.pages.release_view import ReleaseView
from jurybox_gateway.pages.rendering import encode, with_query
from jurybox_gateway.releases.files import RECORD, TEXTS
from jurybox_gateway.web.fetching import run_of
from jurybox_gateway.web.results.reading import RevisionNumber, read
from jurybox_gateway.web.visit import AsViewer
from jurybox_proto.browsing_pb2 import ListRevisionsRequest
from jurybox_proto.release_pb2 import StreamRecordRequest

router = APIRouter(prefix="/releases/{run_id}")
FileName = Literal["report.html", "summary.md", "junit.xml", "record.jsonl"]


@router.get("")
async def overview(visit: AsViewer, run_id: str, revision: RevisionNumber = 0) -> Response:
    reading = await read(visit, run_id, revision)
    run, report = reading.run, reading.report
    if not run.children:
        home = f"/releases/{run.parent}" if run.parent else f"/runs/{run.id}"
        return visit.redirect(with_query(home, revision=revision))
    is_current = report is not None and (revision or report.revision == run.revision)
    return visit.page(
        "releases/release.html",
        run=run,
        revision=revision,
        view=ReleaseView(report) if report and is_current else None,
        history=await visit.api.list_revisions(ListRevisionsRequest(run_id=run.id)),
    )


@router.get("/progress")
async def progress(visit: AsViewer, run_id: str) -> Response:
    run = await run_of(visit, run_id)
    return visit.page("releases/progress.html", run=run)


@router.get("/download/{name}")
async def download(visit: AsViewer, run_id: str, name: FileName, revision: RevisionNumber = 0) -> Response:
    report = (await read(visit, run_id, revision)).report
    if report is None or not report.decision:
        raise NotFoundError(f"Run {run_id} has no release's report.")
    if name != RECORD:
        return visit.download(f"{report.run_id}-{name}", encode(TEXTS[name](ReleaseView(report))))
    parts = visit.api.stream_record(StreamRecordRequest(run_id=report.run_id, revision=report.revision))
    return visit.download(f"{report.run_id}-{name}", (part.content async for part in parts))
