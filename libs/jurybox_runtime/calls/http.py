"""One HTTP exchange, bounded in time and size. It follows no redirect and keeps no cookie."""

from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from jurybox.records.json_text import well_formed
from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED, FAILURE_CAUSE_UNAVAILABLE
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.failures import CallError, NoConnectionError, StatusError, without_secrets

# Once unpacked. Every call in flight may hold this much, and its JSON takes many times more to read.
MAX_REPLY_BYTES = 8_000_000


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    url: URL
    headers: Mapping[str, str]
    body: bytes | None
    timeout_seconds: float
    secrets: Collection[str]


class Http:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._session: aiohttp.ClientSession | None = None

    def session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers={"User-Agent": "jurybox"},
                middlewares=[self._permitted],
            )
        return self._session

    async def _permitted(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        self._permit(request.url)
        return await send(request)

    def _permit(self, url: URL) -> None:
        """Every request passes here, whoever stored its run and whatever named its address."""
        self._access.permit_host(url.host or "", url.port)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def open(self, request: Request) -> aiohttp.ClientResponse:
        """A successful reply, whose body is still to be read. The caller releases it."""
        self._permit(request.url)
        try:
            reply = await self.session().request(
                request.method,
                request.url,
                headers=request.headers,
                data=request.body,
                allow_redirects=False,
                middlewares=(),  # checked above, at less cost
                timeout=aiohttp.ClientTimeout(total=request.timeout_seconds),
                proxy=_proxy(request.url.scheme, request.url.host),
            )
        except (aiohttp.ClientError, TimeoutError) as error:
            raise _unavailable(request, error) from None
        if reply.status < 300:
            return reply
        async with reply:
            raise StatusError(reply.status, reply.headers, await read_text(request, reply))


async def read_text(request: Request, reply: aiohttp.ClientResponse) -> str:
    body = b"".join([chunk async for chunk in read_chunks(request, reply, MAX_REPLY_BYTES)])
    # JSON is UTF-8 whatever its header says.
    encoding = reply.get_encoding() if reply.charset and "json" not in reply.content_type else "utf-8-sig"
    try:
        text = body.decode(encoding, "replace")
    except (LookupError, UnicodeError):  # Python also has codecs such as "hex" and "idna"
        text = body.decode("utf-8-sig", "replace")
    return without_secrets(well_formed(text), request.secrets)


async def read_chunks(request: Request, reply: aiohttp.ClientResponse, limit: int) -> AsyncIterator[bytes]:
    size = 0
    try:
        while chunk := await reply.content.readany():
            size += len(chunk)
            if size > limit:
                raise CallError(FAILURE_CAUSE_REJECTED, f"The reply is over {limit:,} bytes.")
            yield chunk
    except (aiohttp.ClientError, TimeoutError) as error:
        raise _unavailable(request, error) from None


def _unavailable(request: Request, error: Exception) -> CallError:
    place = f"{request.url.host}:{request.url.port}"
    if isinstance(error, TimeoutError):
        message = f"{place} gave no whole reply in {request.timeout_seconds:g} s (timeout_seconds)."
    elif isinstance(error, aiohttp.ClientConnectorError):
        refused = isinstance(error.os_error, ConnectionRefusedError)
        cause = "nothing listens there. Start it, or correct the address." if refused else error.os_error
        return NoConnectionError(FAILURE_CAUSE_UNAVAILABLE, f"Cannot connect to {place}: {cause}")
    else:
        # aiohttp's own text can quote the URL, and so a secret in it.
        message = f"The reply from {place} was cut short or malformed ({type(error).__name__})."
    return CallError(FAILURE_CAUSE_UNAVAILABLE, message)


@cache
def _proxy(scheme: str, host: str) -> str | None:
    """aiohttp's trust_env would look this up in a thread for every call, and send .netrc passwords too."""
    return None if proxy_bypass(host) else getproxies().get(scheme)
