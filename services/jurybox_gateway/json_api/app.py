"""Answers /v1/ and /api ahead of the pages. It takes bearer tokens, and never looks at a cookie."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from jurybox.errors import InputError, JuryboxError, NotFoundError, UnauthenticatedError
from jurybox.methods import METHODS, Method
from jurybox.statuses import codes_of
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.answering import answering
from jurybox_gateway.json_api import bodies, reference
from jurybox_gateway.json_api.codec import written, written_error
from jurybox_gateway.json_api.openapi import BYTES, JSON, PREFIX, sends_a_file
from jurybox_gateway.web.guard import HEADERS

_CALLS = {PREFIX + method.name: method for method in METHODS.values()}
_DOCUMENTS = {"/api": (reference.page, "text/html"), "/api/openapi.json": (reference.document, JSON)}


class JsonApi:
    def __init__(self, app: ASGIApp, gatekeeper: Gatekeeper, answers_to: Callable[[str], bool]) -> None:
        self._app = app
        self._gatekeeper = gatekeeper
        self._answers_to = answers_to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (scope["path"].startswith(PREFIX) or scope["path"] in _DOCUMENTS):
            await self._app(scope, receive, send)
            return
        exchange = _Exchange(Request(scope, receive), send)
        try:
            await self._answer(exchange)
        except JuryboxError as error:
            await exchange.fail(error)

    async def _answer(self, exchange: "_Exchange") -> None:
        request, path = exchange.request, exchange.request.scope["path"]
        if not self._answers_to(request.headers.get("host", "")):
            raise InputError("Jurybox does not answer at this address. Its operator sets JURYBOX_PUBLIC_URL.")
        if path in _DOCUMENTS and request.method in ("GET", "HEAD"):
            make, media_type = _DOCUMENTS[path]
            await exchange.reply(await asyncio.to_thread(make), media_type=media_type)
            return
        if (method := _CALLS.get(path)) is None or request.method != "POST":
            raise NotFoundError(
                "There is no such call. Each is a POST to /v1/NAME, and /api lists them.",
                reason="UNKNOWN_CALL",
            )
        telemetry = self._gatekeeper.runtime.telemetry
        async with answering(self._gatekeeper, telemetry, method, request.headers, "json") as handle:
            if method.uploads:
                answer = handle(bodies.parts(request, method.request))
            else:
                answer = handle(await bodies.one_message(request, method.request))
            await (
                exchange.stream(method, answer) if method.streams else exchange.reply(written(await answer))
            )


class _Exchange:
    def __init__(self, request: Request, send: Send) -> None:
        self.request = request
        self._send = send
        self._streaming = ""

    async def reply(self, body: bytes, status: int = 200, media_type: str = JSON, **headers: str) -> None:
        response = Response(body, status, HEADERS | headers, media_type)
        await response(self.request.scope, self.request.receive, self._send)

    async def fail(self, error: JuryboxError) -> None:
        if not self._streaming:
            headers = {"Retry-After": str(math.ceil(error.retry_seconds))} if error.retry_seconds else {}
            headers |= {"WWW-Authenticate": "Bearer"} if isinstance(error, UnauthenticatedError) else {}
            await self.reply(written_error(error), codes_of(error).http, **headers)
        elif self._streaming != BYTES:
            # The body is left unfinished, so that half a stream cannot pass for a whole one.
            await self._write(written_error(error))

    async def stream(self, method: Method, responses: AsyncIterator[Any]) -> None:
        """Ends when the caller hangs up, even while there is nothing to send."""
        sending = asyncio.create_task(self._send_all(method, responses))
        hanging_up = asyncio.ensure_future(self.request.receive())
        try:
            await asyncio.wait([sending, hanging_up], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                sending.result()
        finally:
            sending.cancel()
            hanging_up.cancel()

    async def _send_all(self, method: Method, responses: AsyncIterator[Any]) -> None:
        raw = sends_a_file(method) and BYTES in self.request.headers.get("accept", "")
        response = await anext(responses, None)  # a refusal comes before it, and so gets its own status
        self._streaming = BYTES if raw else bodies.LINES[0]
        headers = Response(headers=HEADERS | {"X-Accel-Buffering": "no"}, media_type=self._streaming).headers
        del headers["content-length"]
        await self._send({"type": "http.response.start", "status": 200, "headers": headers.raw})
        while response is not None:
            await self._write(response.content if raw else await asyncio.to_thread(written, response))
            response = await anext(responses, None)
        await self._send({"type": "http.response.body"})

    async def _write(self, body: bytes) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": True})
