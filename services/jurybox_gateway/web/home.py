"""What every role can do: arrive, and sign out."""

from fastapi import APIRouter, Response

from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.visit import AsAnyone
from jurybox_proto.service_pb2 import ListRunsRequest

router = APIRouter()


@router.get("/")
async def home(visit: AsAnyone) -> Response:
    if not visit.may("viewer"):
        return visit.redirect("/review")
    has_runs = (await visit.api.list_runs(ListRunsRequest(page_size=1))).runs
    return visit.redirect("/suites" if visit.may("editor") and not has_runs else "/runs")


@router.get("/sign-out")
async def confirm_sign_out(visit: AsAnyone) -> Response:
    """It takes a new link to come back, so a slip of the mouse must not do it."""
    return visit.page("sign_in/leaving.html")


@router.post("/sign-out")
async def sign_out(visit: AsAnyone) -> Response:
    site, response = site_of(visit.request), visit.redirect("/sign-in")
    await site.sessions.end(site.cookie(visit.request, "session"))
    site.forget(response, "session")
    return response
