"""Signing in by link. These are the only pages that need no session."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from jurybox.errors import InputError, UnauthenticatedError
from jurybox_gateway.people.signing_in import SESSION_LIFE
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.templating import render
from jurybox_proto.people_pb2 import GetLinkRequest, SignInRequest, SignOutRequest

# Browsers take "//host" and "/\host" for another site, and first drop any tab or line break.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")

router = APIRouter(prefix="/sign-in")


@router.get("")
async def how_to_sign_in(request: Request) -> Response:
    if hasattr(request.state, "visit"):
        return RedirectResponse("/", 303)
    return render("sign_in/needed.html", visit=None)


@router.get("/{secret}")
async def offer(request: Request, secret: str) -> Response:
    """Mail scanners and chat previews fetch links, so only the button on this page spends one."""
    return await _link_page(request, secret)


@router.post("/{secret}")
async def sign_in(request: Request, secret: str) -> Response:
    site, name = site_of(request), str((await request.form(max_files=0)).get("name", ""))
    try:
        started = await site.api.sign_in(SignInRequest(secret=secret, name=name))
    except InputError as error:
        return await _link_page(request, secret, status_of(error), name, str(error))
    await site.api.sign_out(SignOutRequest(session=site.cookie(request, "session")))
    response = _onward(request)
    site.keep(response, "session", started.session, SESSION_LIFE)
    return response


async def _link_page(
    request: Request, secret: str, status: int = 200, name: str = "", error: str = ""
) -> Response:
    try:
        person = (await site_of(request).api.get_link(GetLinkRequest(secret=secret))).person
    except UnauthenticatedError as refusal:
        # People come back through the link that they were sent.
        if hasattr(request.state, "visit"):
            return _onward(request)
        return render("sign_in/spent.html", 401, visit=None, message=str(refusal))
    return render("sign_in/link.html", status, visit=None, person=person, name=name, error=error)


def _onward(request: Request) -> Response:
    site = site_of(request)
    wanted = request.query_params.get("next") or site.cookie(request, "next")
    response = RedirectResponse(wanted if _LOCAL_PATH.fullmatch(wanted) else "/", 303)
    site.forget(response, "next")
    return response
