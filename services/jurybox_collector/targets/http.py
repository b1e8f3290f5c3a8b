"""A target that is any JSON or streaming HTTP endpoint."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import quote

import aiohttp
import orjson
from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.templates import PLACEHOLDER, SESSION, body_template, method_of, placeholders, url_template
from jurybox_collector.targets.base import Exchange, Keep, Talk
from jurybox_collector.targets.events import MAX_STREAM_BYTES, EventReader
from jurybox_collector.targets.extraction import NO_END_MARK, Extraction, PathError, Paths
from jurybox_collector.targets.filling import fill_text, fill_tree
from jurybox_collector.targets.http_talk import HttpTalk
from jurybox_collector.targets.session import Session
from jurybox_proto import suite_pb2
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE, FAILURE_CAUSE_UNREADABLE
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.failures import RAW_REPLY_CHARACTERS, CallError, without_secrets
from jurybox_runtime.calls.http import MAX_REPLY_BYTES, Request, read_chunks, read_text
from jurybox_runtime.calls.turn import MAX_READINGS, Turn
from jurybox_runtime.work.job import Job

# When the paths fit none of this many replies, the suite is wrong and further calls are wasted.
MISFITS_BEFORE_PAUSE = 20
_STREAM_TYPES = {"text/event-stream": False, "application/x-ndjson": True, "application/jsonl": True}
_in_url = partial(quote, safe="")


class HttpTarget:
    def __init__(
        self, callers: Callers, project: str, name: str, target: suite_pb2.Target, first_try: bool
    ) -> None:
        self._callers = callers
        self._access = callers.access.for_project(project)
        self._http = target.http
        self._url = url_template(target)
        self._method = method_of(target.http)
        self._body = body_template(target.http)
        self._secret_names = placeholders(target.http, "secret")
        self._secrets_in_body = {
            found["secret"] for found in PLACEHOLDER.finditer(orjson.dumps(self._body).decode())
        }
        self._paths = Paths(target.http)
        reads_session = self._http.session or self._http.session_header
        self._makes_session = SESSION in placeholders(target.http, "value") and not reads_session
        self._endpoint = callers.application(project, name, target.http, URL(PLACEHOLDER.sub("", self._url)))
        self._misfits = 0
        # A later revision asks only the cases that failed before, so their failing again proves nothing.
        self._paths_unproven = first_try

    async def respond(self, job: Job, case: Case, keep: Keep) -> Exchange:
        return await self._exchange(job, lambda: self._ask(case.record, self._new_session()), keep)

    def new_conversation(self) -> Talk:
        conversation = HttpTalk(self._http, self._new_session, self._ask)

        async def talk(job: Job, case: Record) -> Response:
            return (await self._exchange(job, partial(conversation.ask, case), lambda _: [])).response

        return talk

    def _new_session(self) -> Session:
        return Session(own_id=self._makes_session)

    async def _exchange(self, job: Job, ask: Callable[[], Awaitable[Exchange]], keep: Keep) -> Exchange:
        async with Turn(self._endpoint, job) as turn:
            exchange, misfit = await self._ask_until_read(turn, ask)
            await self._callers.journal.save(keep(exchange.response))
        self._misfits += misfit
        self._paths_unproven &= not exchange.response.HasField("text")
        if self._paths_unproven and self._misfits >= MISFITS_BEFORE_PAUSE and misfit:
            job.pause(f"{exchange.response.failure.message} `jurybox probe` shows a whole reply.")
        return exchange

    async def _ask_until_read(
        self, turn: Turn, ask: Callable[[], Awaitable[Exchange]]
    ) -> tuple[Exchange, bool]:
        for _ in range(MAX_READINGS):
            try:
                return await turn.persist(ask), False
            except CallError as error:
                failure, misfit = error.failure, isinstance(error, PathError)
            if failure.cause != FAILURE_CAUSE_UNREADABLE:
                break
        return Exchange(Response(failure=failure), failure.raw_reply), misfit

    async def _ask(self, case: Record, session: Session) -> Exchange:
        try:
            exchange = await self._send(self._request(case, session), session)
        except CallError as error:
            session.hide_in_error(error)
            raise
        session.hide_in(exchange.response)
        return exchange

    async def _send(self, request: Request, session: Session) -> Exchange:
        extraction = Extraction(self._paths, request.secrets)
        raw = bytearray()
        start = time.perf_counter()
        async with await self._callers.http.open(request) as reply:
            session.note_cookies(reply)
            session.note_id(reply.headers.get(self._http.session_header))
            try:
                if reply.content_type in _STREAM_TYPES:
                    await self._read_stream(request, reply, extraction, raw)
                else:
                    text = await read_text(request, reply)
                    raw += text.encode()
                    extraction.add_reply(text, reply.content_type)
                response = extraction.response()
            except CallError as error:
                session.note_id(extraction.session_id)
                error.failure.raw_reply = _shown(raw, request, session)[:RAW_REPLY_CHARACTERS]
                raise
        session.note_id(extraction.session_id)
        response.latency_ms = (time.perf_counter() - start) * 1000
        return Exchange(response, _shown(raw, request, session))

    async def _read_stream(
        self, request: Request, reply: aiohttp.ClientResponse, extraction: Extraction, raw: bytearray
    ) -> None:
        reader = EventReader(one_a_line=_STREAM_TYPES[reply.content_type])
        async for chunk in read_chunks(request, reply, MAX_STREAM_BYTES):
            raw += chunk[: MAX_REPLY_BYTES - len(raw)]
            if any(map(extraction.add_event, reader.feed(chunk))):
                return
        unfinished = list(reader.end())
        if any(map(extraction.add_event, unfinished)) or (self._http.done == NO_END_MARK and not unfinished):
            return
        raise CallError(
            FAILURE_CAUSE_UNAVAILABLE,
            "The stream was cut short: it has no end mark. If it is whole, name its mark in `done`, "
            f"or write `done: {NO_END_MARK}`.",
        )

    def _request(self, case: Record, session: Session) -> Request:
        # Secrets are bound to an address, so the address is settled without them first.
        address = URL(fill_text(self._url, case, dict.fromkeys(self._secret_names, ""), _in_url, session.id))
        self._permit(address)
        secrets = {name: self._access.secret(name, address) for name in self._secret_names}
        headers = {
            name: fill_text(text, case, secrets, _one_line, session.id)
            for name, text in self._http.headers.items()
            if session.id or SESSION not in (found["value"] for found in PLACEHOLDER.finditer(text))
        }
        body = None
        if self._body is not None:
            body = orjson.dumps(fill_tree(self._body, case, secrets, session.id))
            if "content-type" not in map(str.lower, headers):
                headers["Content-Type"] = "application/json"
        url = URL(fill_text(self._url, case, secrets, _in_url, session.id)) if secrets else address
        if cookies := session.cookies_for(url):
            stated = [headers.pop(name) for name in list(headers) if name.lower() == "cookie"]
            headers["Cookie"] = "; ".join([*stated, *cookies])
        return Request(self._method, url, headers, body, self._http.timeout_seconds, secrets.values())

    def _permit(self, address: URL) -> None:
        access = self._access
        access.permit_host(address.host or "", address.port)
        lent = sorted(filter(access.credential, self._secret_names))
        for name in self._secrets_in_body.intersection(lent):
            raise InputError(
                f"The credential {name} may go only in a header or the address. A reply could quote a body."
            )
        # It chooses among the sites that share an address.
        for host in (text for name, text in self._http.headers.items() if name.lower() == "host"):
            if lent or PLACEHOLDER.search(host):
                raise InputError("A Host header cannot have a placeholder, or go with a server's credential.")
            access.permit_host(host.removesuffix(f":{address.port}"), address.port)


def _one_line(value: str) -> str:
    return value if value.isprintable() else "".join(c if c.isprintable() else _in_url(c) for c in value)


def _shown(raw: bytearray, request: Request, session: Session) -> str:
    return session.hidden(without_secrets(raw.decode(errors="replace"), request.secrets))
