"""The audit log's page."""

from fastapi import APIRouter, Response

from jurybox_gateway.access.audit import in_words
from jurybox_gateway.people import roles
from jurybox_gateway.web.visit import AsAdmin
from jurybox_proto.projects_pb2 import ListAuditEventsRequest

router = APIRouter()


@router.get("/audit")
async def audit_log(visit: AsAdmin, before: str = "", operators: bool = False) -> Response:
    page = await visit.api.list_audit_events(ListAuditEventsRequest(page_token=before, operators=operators))
    shown = {"page": page, "before": before, "operators": operators}
    return visit.page("administration/audit.html", 200, role_names=roles.NAMES, in_words=in_words, **shown)
