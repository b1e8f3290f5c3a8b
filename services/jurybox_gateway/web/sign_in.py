"""Signing in, by link or at the identity provider. These are the only pages that need no session."""

import hmac
import re
from datetime import timedelta

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from jurybox.errors import ForbiddenError, InputError, NotFoundError, UnauthenticatedError
from jurybox_gateway.access.oidc import Attempt, Provider
from jurybox_gateway.access.sessions import Started
from jurybox_gateway.web.errors import sign_in_needed, status_of
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.templating import render
from jurybox_runtime.store.tables.projects import INSTALLATION

ATTEMPT_LIFE = timedelta(minutes=15)
# Browsers take "//host" and "/\host" for another site, and first drop any tab or line break.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")

router = APIRouter(prefix="/sign-in")


@router.get("")
async def how_to_sign_in(request: Request) -> Response:
    if hasattr(request.state, "visit"):
        return RedirectResponse("/", 303)
    return sign_in_needed(request)


@router.get("/provider")
async def go_to_provider(request: Request) -> Response:
    attempt = Attempt.new()
    response = RedirectResponse(await _provider(request).address_for(attempt), 303)
    site_of(request).keep(response, "attempt", " ".join(attempt), ATTEMPT_LIFE)
    return response


@router.get("/callback")
async def come_back(request: Request, state: str = "", code: str = "") -> Response:
    site, provider = site_of(request), _provider(request)
    kept = site.cookie(request, "attempt").split()
    try:
        if len(kept) != len(Attempt._fields) or not hmac.compare_digest(kept[0].encode(), state.encode()):
            raise ForbiddenError("That sign-in took too long, or began in another browser. Try again.")
        if not code:
            raise ForbiddenError(
                "Your organisation did not sign you in. Try again, or ask whoever runs Jurybox."
            )
        identity = await provider.identify(Attempt(*kept), code)
        response = _onward(
            request, await site.sessions.start_by_provider(identity, site.cookie(request, "session"))
        )
    except ForbiddenError as refusal:
        response = sign_in_needed(request, 403, str(refusal))
    site.forget(response, "attempt")
    return response


@router.get("/{secret}")
async def offer(request: Request, secret: str) -> Response:
    """Mail scanners and chat previews fetch links, so only the button on this page spends one."""
    return await _link_page(request, secret)


@router.post("/{secret}")
async def sign_in(request: Request, secret: str) -> Response:
    site, name = site_of(request), str((await request.form(max_files=0)).get("name", ""))
    try:
        started = await site.sessions.start_by_link(secret, name, site.cookie(request, "session"))
    except InputError as error:
        return await _link_page(request, secret, status_of(error), name, str(error))
    return _onward(request, started)


def _provider(request: Request) -> Provider:
    if provider := site_of(request).provider:
        return provider
    raise NotFoundError("This installation has no identity provider. People sign in by link.")


async def _link_page(
    request: Request, secret: str, status: int = 200, name: str = "", error: str = ""
) -> Response:
    try:
        project, person = await site_of(request).sessions.link_holder(secret)
    except UnauthenticatedError as refusal:
        # People come back through the link that they were sent.
        if hasattr(request.state, "visit"):
            return _onward(request)
        return render("sign_in/spent.html", 401, visit=None, message=str(refusal))
    shown = {"person": person, "operator": project == INSTALLATION, "name": name, "error": error}
    return render("sign_in/link.html", status, visit=None, **shown)


def _onward(request: Request, started: Started | None = None) -> Response:
    site = site_of(request)
    wanted = request.query_params.get("next") or site.cookie(request, "next")
    response = RedirectResponse(wanted if _LOCAL_PATH.fullmatch(wanted) else "/", 303)
    site.forget(response, "next")
    if started:
        site.keep(response, "session", started.secret, started.life)
        if started.project:
            site.keep_project(response, started.project)
    return response
