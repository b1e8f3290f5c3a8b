"""The page on which an admin sees the month's spending, and deletes runs."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox_gateway.projects.deleting import account_of
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.visit import AsAdmin, Visit
from jurybox_proto import projects_pb2 as api
from jurybox_proto.service_pb2 import ListRunsRequest

RUNS_OFFERED = 200

router = APIRouter(prefix="/upkeep")


@router.get("")
async def upkeep(visit: AsAdmin, before: date | None = None) -> Response:
    """With a date, it says how many runs would go, and asks."""
    if before is None:
        return await _page(visit)
    found = await visit.api.delete_runs(_older_than(before, validate_only=True))
    return await _page(visit, before=before, doomed=found.deleted and counted(found.deleted, "run"))


@router.post("/old-runs")
async def delete_old_runs(visit: AsAdmin, before: Annotated[date, Form()]) -> Response:
    return visit.redirect("/upkeep", account_of(await visit.api.delete_runs(_older_than(before))))


@router.post("/run")
async def delete_run(visit: AsAdmin, run_id: Annotated[str, Form()]) -> Response:
    try:
        deleted = await visit.api.delete_runs(api.DeleteRunsRequest(run_id=run_id))
    except InputError as error:
        return await _page(visit, status_of(error), error=str(error))
    return visit.redirect("/upkeep", account_of(deleted))


def _older_than(day: date, *, validate_only: bool = False) -> api.DeleteRunsRequest:
    request = api.DeleteRunsRequest(validate_only=validate_only)
    request.before_time.FromDatetime(datetime.combine(day, time(), UTC))
    return request


async def _page(visit: Visit, status: int = 200, **shown: Any) -> Response:
    project = (await visit.api.get_project(api.GetProjectRequest())).project
    runs = (await visit.api.list_runs(ListRunsRequest(page_size=RUNS_OFFERED))).runs
    blank = {"error": "", "before": "", "doomed": ""}
    return visit.page("administration/upkeep.html", status, project=project, runs=runs, **blank | shown)
