"""The list of runs."""

from fastapi import APIRouter, Response

from jurybox_gateway.pages.answer import answer
from jurybox_gateway.pages.stages import doing
from jurybox_gateway.web.results.paging import Trail, neighbours, token_of
from jurybox_gateway.web.visit import AsViewer
from jurybox_proto.browsing_pb2 import ListRunSummariesRequest

router = APIRouter()


@router.get("/runs")
async def runs(visit: AsViewer, trail: Trail, suite: str = "", fragment: bool = False) -> Response:
    page = await visit.api.list_run_summaries(
        ListRunSummariesRequest(suite=suite, page_token=token_of(trail))
    )
    return visit.page(
        "results/run_table.html" if fragment else "results/runs.html",
        page=page,
        suite=suite,
        token=token_of(trail),
        neighbours=neighbours(visit.request, trail, page.next_page_token),
        answer=answer,
        doing=doing,
    )
