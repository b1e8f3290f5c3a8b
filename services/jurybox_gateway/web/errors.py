"""The page for each way in which a request can fail."""

import logging
from datetime import timedelta

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from jurybox import errors
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.templating import render
from jurybox_gateway.web.visit import Visit

STATUSES = {
    errors.InputError: 400,
    errors.UnauthenticatedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.JuryboxError: 500,
    errors.UnavailableError: 503,
}
_HEADINGS = {
    400: "That did not work",
    403: "You cannot do that",
    404: "There is nothing here",
    405: "That address cannot be opened",
    409: "Something has changed",
    413: "That is too large",
    500: "Something went wrong",
    503: "Jurybox is not available just now",
}
_MESSAGES = {
    404: "The address may be mistyped, or what was here may have been removed.",
    405: "It belongs to a form. Go back to the page that has the form.",
    500: "The fault is in Jurybox, and its log has the details. Try again, or tell whoever runs it.",
    503: "A part of it is out of reach. Try again in a minute, or tell whoever runs it.",
}
MAX_REMEMBERED_ADDRESS = 1000

logger = logging.getLogger(__name__)


def status_of(error: errors.JuryboxError) -> int:
    return next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)


async def error_page(request: Request, error: Exception) -> Response:
    status, message = _explained(error)
    if status == 401:
        return _sign_in_page(request)
    context = {"heading": _HEADINGS.get(status, _HEADINGS[400]), "message": message, "code": status}
    visit: Visit | None = getattr(request.state, "visit", None)
    if visit:
        return visit.page("error.html", status, **context)
    return render("error.html", status, visit=None, **context)


def sign_in_needed(request: Request, status: int = 200, error: str = "") -> Response:
    has_provider = bool(site_of(request).provider)
    return render("sign_in/needed.html", status, visit=None, has_provider=has_provider, error=error)


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case errors.UnavailableError():  # its message names the server's files and settings
            logger.warning("%s", error)
            return 503, _MESSAGES[503]
        case errors.JuryboxError():
            return status_of(error), str(error)
        case HTTPException():
            return error.status_code, _MESSAGES.get(error.status_code, error.detail)
        case RequestValidationError():
            names = dict.fromkeys(
                f"`{mistake['loc'][1]}`" for mistake in error.errors() if mistake["loc"][1:]
            )
            return 400, f"The request has a missing or wrong value for {', '.join(names) or 'a field'}."
    logger.error("A page failed", exc_info=error)
    return 500, _MESSAGES[500]


def _sign_in_page(request: Request) -> Response:
    """Notes the page that was asked for, since the link that signs the person in will not know it."""
    response = sign_in_needed(request, 401)
    address = f"{request.scope['raw_path'].decode('latin-1')}?{request.url.query}".removesuffix("?")
    is_page = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    if is_page and len(address) <= MAX_REMEMBERED_ADDRESS:
        site_of(request).keep(response, "next", address, timedelta(hours=1))
    return response
