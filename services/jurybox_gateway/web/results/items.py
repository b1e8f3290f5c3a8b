"""The table of a run's items. Its filters are in the address."""

from fastapi import APIRouter, Response

from jurybox_gateway.pages.case_view import CaseViewer
from jurybox_gateway.pages.results import by_dimension
from jurybox_gateway.web.results.folding import protects_a_sample
from jurybox_gateway.web.results.paging import Trail, neighbours, token_of
from jurybox_gateway.web.results.reading import RevisionNumber, read
from jurybox_gateway.web.visit import AsViewer
from jurybox_proto.browsing_pb2 import ItemFilter, ListItemsRequest

router = APIRouter()


@router.get("/runs/{run_id}/items")
async def items(
    visit: AsViewer, run_id: str, trail: Trail, revision: RevisionNumber = 0, reveal: bool = False
) -> Response:
    reading, given = await read(visit, run_id, revision), visit.request.query_params
    if (report := reading.report) is None:
        return visit.page("results/items.html", reading=reading)
    folded = await protects_a_sample(visit, reading)
    wanted = {name: given[name] for name in ItemFilter.DESCRIPTOR.fields_by_name if given.get(name)}
    page = await visit.api.list_items(
        ListItemsRequest(
            run_id=report.run_id,
            revision=report.revision,
            filter=ItemFilter(**wanted),
            page_token=token_of(trail),
            blind=folded and not reveal,
        )
    )
    tags = {result.tag: result for rubric in report.rubrics for result in rubric.tags}
    return visit.page(
        "results/items.html",
        reading=reading,
        page=page,
        wanted=wanted,
        folded=folded,
        reveal=reveal,
        tags=[
            result.tag
            for _, group in by_dimension(map(tags.__getitem__, sorted(tags)))
            for _, result in group
        ],
        viewer=CaseViewer(report),
        neighbours=neighbours(visit.request, trail, page.next_page_token),
    )
