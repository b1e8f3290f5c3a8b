"""A suite's pass rates across its runs."""

from fastapi import APIRouter, Response

from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.visit import AsViewer
from jurybox_proto.browsing_pb2 import GetTrendsRequest

router = APIRouter()


@router.get("/trends")
async def trends(visit: AsViewer, suite: str = "") -> Response:
    found = await visit.api.get_trends(GetTrendsRequest(suite=suite))
    if found.suites and not suite:
        return visit.redirect(with_query("/trends", suite=found.suites[0]))
    return visit.page("results/trends.html", suite=suite, suites=found.suites, trends=found.trends)
