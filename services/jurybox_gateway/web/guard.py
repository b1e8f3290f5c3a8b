"""What every request passes before a route sees it, and before any of its body is read."""

from contextlib import suppress

from fastapi import HTTPException, Request, Response
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.errors import ForbiddenError, InputError, UnauthenticatedError
from jurybox_gateway.web.arriving import arrive
from jurybox_gateway.web.errors import error_page
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.visit import READING_METHODS, Visit
from jurybox_runtime.telemetry.service import ApiCall

MAX_UPLOAD_BYTES = 500 * 10**6
MAX_FORM_BYTES = 16 * 10**6
MAX_SIGN_IN_BYTES = 10**4
# The name of a request that was refused before routing, or that has no route.
UNROUTED = "unrouted"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With "no-referrer", browsers would send "Origin: null" with our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if scope["path"] == "/healthz" or scope["path"].startswith("/static/"):
            await self._answer(request, receive, send, ApiCall(""))  # these would drown the pages
            return
        telemetry = site_of(request).gatekeeper.runtime.telemetry
        with telemetry.span(UNROUTED, request.headers, "web") as call:
            try:
                await self._answer(request, receive, send, call)
            finally:
                # A path can hold a sign-in link's secret, so only a route's template is named.
                if (route := scope.get("route")) and request.method in route.methods:
                    call.name = f"{request.method} {route.path}"

    async def _answer(self, request: Request, receive: Receive, send: Send, call: ApiCall) -> None:
        scope, started = request.scope, False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                call.answered(message["status"])
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                _note_project(request, headers)
            await send(message)

        try:
            await self._app(scope, _limited(request, receive, await _admit(request)), send_with_headers)
        except ClientDisconnect:
            return
        except Exception as error:
            if started:  # the connection is cut, so that half a download cannot pass for a whole one
                raise
            await (await error_page(request, error))(scope, receive, send_with_headers)


async def _admit(request: Request) -> int:
    """Refuse the request, or say how many bytes it may bring."""
    site, path = site_of(request), request.scope["path"]
    if path == "/healthz":  # probes call it by any address
        return 0
    if not site.answers_to(request.headers.get("host", "")):
        raise InputError(
            "Jurybox does not answer at this address. Whoever runs it can set `JURYBOX_PUBLIC_URL` to it."
        )
    if path.startswith("/static/"):
        return 0
    if request.method not in READING_METHODS and not _is_from_own_page(request):
        raise ForbiddenError("The request came from another site, so nothing was changed.")
    if path == "/sign-in" or path.startswith("/sign-in/"):
        with suppress(UnauthenticatedError):
            await arrive(request)
        return MAX_SIGN_IN_BYTES
    visit = await arrive(request)
    has_files = request.headers.get("content-type", "").startswith("multipart/form-data")
    return MAX_UPLOAD_BYTES if has_files and visit.may("editor") else MAX_FORM_BYTES


def _note_project(request: Request, headers: MutableHeaders) -> None:
    """The menu's links lead into the project of the last whole page."""
    site = site_of(request)
    visit: Visit | None = getattr(request.state, "visit", None)
    is_page = request.method == "GET" and request.headers.get("sec-fetch-mode", "navigate") == "navigate"
    if visit and is_page and visit.projects[1:] and visit.api.project != site.cookie(request, "project"):
        site.keep_project(carrier := Response(), visit.api.project)
        headers.append("set-cookie", carrier.headers["set-cookie"])


def _is_from_own_page(request: Request) -> bool:
    """Browsers send at least one of these headers. A program that sends neither still needs the token."""
    if fetch_site := request.headers.get("sec-fetch-site"):
        return fetch_site == "same-origin"
    origin = request.headers.get("origin")
    return origin is None or site_of(request).is_own_origin(origin, request)


def _limited(request: Request, receive: Receive, limit: int) -> Receive:
    refusal = HTTPException(413, f"Up to {limit / 10**6:g} MB can be sent here at once. Nothing was stored.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise refusal
        return message

    return receive_within_limit
