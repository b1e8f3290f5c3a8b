"""What a request may say about its caller, and what an answer may tell them. Handlers check the rest."""

from typing import Any

from jurybox_gateway.access.caller import Caller
from jurybox_proto import review_pb2 as review
from jurybox_proto.projects_pb2 import ListAuditEventsRequest
from jurybox_proto.service_pb2 import GetRunResponse


def confine(request: Any, caller: Caller) -> None:
    """A reviewer works blind and under their own name. Only an admin is an owner."""
    match request:
        case review.GiveLabelRequest(desk=desk) if not desk.kind:
            caller.require("editor")  # with no queue, it overrides any item of the run
        case ListAuditEventsRequest(operators=True):
            caller.require("operator")
    if not hasattr(request, "DESCRIPTOR"):  # an upload, which no reviewer can make
        return
    seat = request.desk if "desk" in request.DESCRIPTOR.fields_by_name else request
    if isinstance(seat, review.Desk | review.ListQueuesRequest):
        seat.owner = seat.owner and caller.may("admin")
    if isinstance(seat, review.Desk):
        seat.hide_votes = seat.hide_votes or not caller.may("editor")
    if "reviewer" in seat.DESCRIPTOR.fields_by_name and not caller.may("editor"):
        seat.reviewer = caller.person.name


def conceal(response: Any, caller: Caller) -> Any:
    """Why a run ended can quote its results, which a reviewer never gets."""
    if isinstance(response, GetRunResponse) and not caller.may("viewer"):
        response.run.ClearField("state_reason")
    return response
