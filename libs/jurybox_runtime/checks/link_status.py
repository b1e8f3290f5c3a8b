"""Links to the listed hosts return the expected status. No other host is ever contacted."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

import aiohttp
from yarl import URL

from jurybox.errors import InputError
from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.links import AllowedHosts, links_in, web_url
from jurybox_runtime.checks.rule import not_applicable, outcome_of

_MOST_LINKS = 50
_MOST_REDIRECTS = 10
_MOST_AT_ONCE = 8
_REDIRECTS = (301, 302, 303, 307, 308)


class _Reply(NamedTuple):
    status: int = 0
    location: str = ""
    error: str = ""


class _Finding(NamedTuple):
    problem: str = ""
    doubt: str = ""


class LinkStatus:
    def __init__(self, check: Check, session: Callable[[], aiohttp.ClientSession]) -> None:
        self._hosts = AllowedHosts(check.hosts)
        self._expected = [check.status] if check.HasField("status") else range(200, 300)
        self._timeout_seconds = check.timeout_seconds or 10
        self._session = session
        self._slots = asyncio.Semaphore(_MOST_AT_ONCE)
        self._fetching: defaultdict[URL, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._replies: dict[URL, _Reply] = {}

    async def run(self, record: Record) -> CheckOutcome:
        listed = ((text, url) for text, url in links_in(record.response) if url and self._may_call(url))
        links = list(islice(listed, _MOST_LINKS + 1))
        if not links:
            return not_applicable("the response has no link to a listed host")
        findings = await asyncio.gather(*(self._follow(*link) for link in links[:_MOST_LINKS]))
        if len(links) > _MOST_LINKS:
            findings.append(_Finding(doubt=f"only the first {_MOST_LINKS} links were tried"))
        return outcome_of(
            (problem for problem, _ in findings if problem), (doubt for _, doubt in findings if doubt)
        )

    def _may_call(self, url: URL) -> bool:
        return url.scheme in ("http", "https") and self._hosts.admit(url)

    async def _follow(self, text: str, url: URL) -> _Finding:
        for _ in range(_MOST_REDIRECTS + 1):
            reply = await self._reply_from(url)
            if reply.status in self._expected:
                return _Finding()
            if reply.error or reply.status == HTTPStatus.TOO_MANY_REQUESTS:
                return _Finding(doubt=f"the link {text} {reply.error or 'was rate limited'}")
            if reply.status not in _REDIRECTS or not reply.location:
                return _Finding(problem=f"the link {text} returned {reply.status}")
            onward = _joined(url, reply.location)
            if onward is None or not self._may_call(onward):
                return _Finding(
                    doubt=f"the link {text} redirects to {reply.location}, whose host is not listed"
                )
            url = onward
        return _Finding(problem=f"the link {text} redirects more than {_MOST_REDIRECTS} times")

    async def _reply_from(self, url: URL) -> _Reply:
        async with self._fetching[url]:
            if url not in self._replies:
                async with self._slots:
                    self._replies[url] = await self._fetch(url)
        return self._replies[url]

    async def _fetch(self, url: URL) -> _Reply:
        try:
            # GET, since many servers answer HEAD differently. The body is never read.
            async with (
                asyncio.timeout(self._timeout_seconds),
                self._session().get(url, allow_redirects=False, raise_for_status=False) as reply,
            ):
                return _Reply(reply.status, reply.headers.get("Location", ""))
        except TimeoutError:
            return _Reply(error=f"did not answer within {self._timeout_seconds:g} s")
        except InputError:
            return _Reply(error="is on a host that this server may not call")
        except (aiohttp.ClientError, ValueError) as error:
            return _Reply(error=f"could not be reached ({type(error).__name__})")


def _joined(url: URL, location: str) -> URL | None:
    try:
        return web_url(str(url.join(URL(location))))
    except ValueError:
        return None
