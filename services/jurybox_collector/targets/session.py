"""What an HTTP target remembers one conversation by: its session's id and its cookies. Both are secrets."""

from uuid import uuid4

import aiohttp
from yarl import URL

from jurybox_proto.stored_pb2 import Response
from jurybox_runtime.calls.failures import SHORTEST_SECRET, CallError, without_secrets

# A cookie that is one word of fewer letters is a setting, and removing it would change ordinary answers.
LONGEST_WORD = 16


class Session:
    def __init__(self, *, own_id: bool) -> None:
        self.id = str(uuid4()) if own_id else None
        self._secrets = {self.id or ""}
        self._jar: aiohttp.CookieJar | None = None

    @property
    def keeps_state(self) -> bool:
        return bool(self.id or self._jar)

    def cookies_for(self, url: URL) -> list[str]:
        cookies = self._jar.filter_cookies(url).values() if self._jar else ()
        return [f"{cookie.key}={cookie.coded_value}" for cookie in cookies]

    def note_cookies(self, reply: aiohttp.ClientResponse) -> None:
        if not reply.cookies:
            return
        if self._jar is None:
            # `unsafe` only lets a host that is written as an IP address set cookies.
            self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        self._jar.update_cookies(reply.cookies, reply.url)
        values = (cookie.value for cookie in reply.cookies.values())
        self._secrets.update(value for value in values if len(value) >= LONGEST_WORD or not value.isalpha())

    def note_id(self, found: str | None) -> None:
        if found:
            self.id = found
            self._secrets.add(found)

    def hidden(self, text: str) -> str:
        return without_secrets(text, self._secrets)

    def hide_in(self, response: Response) -> None:
        response.text = self.hidden(response.text)
        for passage in response.context:
            passage.id, passage.text = self.hidden(passage.id), self.hidden(passage.text)
        for call in response.tool_calls:
            call.arguments, call.result = self.hidden(call.arguments), self.hidden(call.result)

    def hide_in_error(self, error: CallError) -> None:
        failure = error.failure
        # An id too short to tell from ordinary text cannot be taken out of a reply.
        short = 0 < len(self.id or "") < SHORTEST_SECRET
        failure.raw_reply = "" if short else self.hidden(failure.raw_reply)
        failure.message = self.hidden(failure.message)
        error.args = (failure.message,)
