"""A request from someone who is signed in. A route says who may make it by the kind of visit it takes."""

import asyncio
import hmac
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextvars import ContextVar
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO
from urllib.parse import quote

from fastapi import Depends, Form, Request, Response
from fastapi.responses import RedirectResponse, StreamingResponse
from markupsafe import Markup
from starlette.datastructures import FormData

from jurybox.errors import ForbiddenError
from jurybox_gateway.access.admitted import Admitted
from jurybox_gateway.people import roles
from jurybox_gateway.people.roles import Need, RoleName
from jurybox_gateway.web.site import site_of
from jurybox_gateway.web.templating import TEMPLATES, render

READING_METHODS = ("GET", "HEAD")
MAX_FIELDS = 20_000
MAX_FIELD_BYTES = 4 * 2**20
# A notice travels in a cookie, where a character can take 12 of the 4,096 bytes.
MAX_NOTICE = 300
BYTES_AT_ONCE = 2**18
# A text field of a form.
Text = Annotated[str, Form()]


class Visit:
    def __init__(self, request: Request, api: Admitted, projects: list[str], session: str) -> None:
        self.request = request
        self.api = api
        self.person = api.caller.person
        self.projects = projects
        self._site = site_of(request)
        # Bound to the project too, so that a form in an older tab cannot change the one that is open now.
        self.csrf_token = hmac.new(session.encode(), f"csrf {api.project}".encode(), "sha256").hexdigest()
        self._notice_shown = False

    @property
    def role_name(self) -> RoleName:
        return roles.NAMES[self.person.role]

    def may(self, role: Need) -> bool:
        """Whether the person may do what that role does, as in `may("editor")`."""
        return self.api.caller.may(role)

    @property
    def action(self) -> str:
        """For the audit log: the route, without what was filled into it."""
        return f"{self.request.method} {self.request.scope['route'].path}"

    async def form(self) -> FormData:
        """Uploaded files wait on disk until the response has been sent."""
        return await self.request.form(max_fields=MAX_FIELDS, max_part_size=MAX_FIELD_BYTES)

    def page(self, template: str, /, status: int = 200, **context: Any) -> Response:
        """A page or a fragment. Its template also gets `visit`."""
        _rendering.set(self)
        response = render(template, status, visit=self, **context)
        if self._notice_shown:
            self._site.forget(response, "notice")
        return response

    def redirect(self, url: str, notice: str = "") -> Response:
        """The next whole page shows the notice, once."""
        response = RedirectResponse(url, 303)
        if notice:
            self._site.keep(response, "notice", notice[:MAX_NOTICE], timedelta(minutes=1))
        return response

    def take_notice(self) -> str:
        notice = self._site.cookie(self.request, "notice")
        self._notice_shown = bool(notice)
        return notice

    def download(
        self,
        name: str,
        content: bytes | Iterable[bytes] | AsyncIterable[bytes],
        media_type: str = "application/octet-stream",
    ) -> Response:
        """A file to save. Content that comes in parts is sent as it comes."""
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
        if isinstance(content, bytes):
            return Response(content, headers=headers, media_type=media_type)
        return StreamingResponse(content, headers=headers, media_type=media_type)

    async def download_file(self, name: str, path: Path) -> Response:
        """The open file outlives its folder, so a scratch folder can go however the download ends."""
        return self.download(name, _contents(await asyncio.to_thread(lambda: path.open("rb"))))


def _contents(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, BYTES_AT_ONCE), b"")


async def checked_visit(request: Request) -> AsyncIterator[Visit]:
    """The app puts this before every route that needs a sign-in."""
    visit: Visit = request.state.visit
    visit.request = request  # the route's own, which holds the form once it is read
    try:
        if request.method not in READING_METHODS:
            sent = request.headers.get("x-csrf-token") or (await visit.form()).get("csrf_token")
            if not (isinstance(sent, str) and sent.isascii() and hmac.compare_digest(sent, visit.csrf_token)):
                await visit.api.note_refusal(visit.action)
                raise ForbiddenError(
                    "The form is from an earlier sign-in or another project, so nothing was changed. "
                    "Reload it and try again."
                )
        yield visit
    finally:
        await request.close()


AsAnyone = Annotated[Visit, Depends(checked_visit)]


class InRole:
    def __init__(self, role: Need) -> None:
        self.role: Need = role

    async def __call__(self, visit: AsAnyone) -> Visit:
        await visit.api.require(self.role, visit.action)
        return visit


AsReviewer = Annotated[Visit, Depends(InRole("reviewer"))]
AsViewer = Annotated[Visit, Depends(InRole("viewer"))]
AsEditor = Annotated[Visit, Depends(InRole("editor"))]
AsAdmin = Annotated[Visit, Depends(InRole("admin"))]
AsOperator = Annotated[Visit, Depends(InRole("operator"))]

# Imported macros cannot see a template's variables, so these two find the visit themselves.
_rendering: ContextVar[Visit] = ContextVar("rendering")
_TOKEN_FIELD = Markup('<input type="hidden" name="csrf_token" value="{}">')
TEMPLATES.globals["csrf"] = lambda: _TOKEN_FIELD.format(_rendering.get().csrf_token)
TEMPLATES.globals["may"] = lambda role: _rendering.get().may(role)
