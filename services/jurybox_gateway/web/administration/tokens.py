"""The page on which an admin makes and revokes API tokens."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from jurybox.errors import InputError
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_gateway.people import roles
from jurybox_gateway.projects.tokens import DEFAULT_DAYS, MAX_DAYS
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.visit import AsAdmin, Text, Visit
from jurybox_proto import projects_pb2 as api
from jurybox_proto.people_pb2 import ROLE_UNSPECIFIED

router = APIRouter(prefix="/tokens")


@router.get("")
async def tokens(visit: AsAdmin) -> Response:
    return await _page(visit)


@router.post("")
async def create(
    visit: AsAdmin, days: Annotated[int, Form(ge=1, le=MAX_DAYS)], name: Text = "", role: Text = ""
) -> Response:
    request = api.CreateTokenRequest(name=name, role=roles.BY_NAME.get(role, ROLE_UNSPECIFIED), days=days)
    try:
        made = await visit.api.create_token(request)
    except InputError as error:
        return await _page(visit, status_of(error), name=name, role=role, days=days, error=str(error))
    # Only its hash is kept, so no later page could show it.
    return await _page(visit, made=made)


@router.post("/{token_id}/revoke")
async def revoke(visit: AsAdmin, token_id: str) -> Response:
    token = (await visit.api.revoke_token(api.RevokeTokenRequest(token_id=token_id))).token
    return visit.redirect("/tokens", f"The token {token.name} no longer works.")


async def _page(visit: Visit, status: int = 200, **shown: Any) -> Response:
    kept = (await all_pages(visit.api.list_tokens, api.ListTokensRequest())).tokens
    blank = {"made": None, "error": "", "name": "", "role": "editor", "days": DEFAULT_DAYS}
    return visit.page(
        "administration/tokens.html",
        status,
        tokens=kept,
        now=time.time(),
        role_names=roles.NAMES,
        **blank | shown,
    )
