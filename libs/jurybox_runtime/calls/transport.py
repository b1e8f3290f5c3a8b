"""The openai package, sending through Jurybox's own HTTP exchange."""

from typing import Any

import httpx2
from openai import AsyncOpenAI, Omit
from yarl import URL

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.http import Http, Request, read_text


class _Exchange(httpx2.AsyncClient):
    """Sends a body with the entry's own key, resolved for each call, and with the limits of `Http`."""

    def __init__(self, http: Http, access: Access, model: Model, url: URL) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False)
        self._http = http
        self._access = access
        self._model = model
        self._url = url
        self._parsed_url = httpx2.URL(str(url))

    def build_request(self, method: str, url: httpx2.URL | str, **parts: Any) -> httpx2.Request:
        return httpx2.Request(method, self._parsed_url, content=parts["content"])

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        headers, secrets = {"Content-Type": "application/json"}, []
        self._access.permit_host(self._url.host or "", self._url.port)
        if self._model.api_key_env:
            secrets.append(self._access.secret(self._model.api_key_env, self._url))
            headers["Authorization"] = f"Bearer {secrets[0]}"
        sent = Request("POST", self._url, headers, request.content, self._model.timeout_seconds, secrets)
        async with await self._http.open(sent) as reply:
            return httpx2.Response(
                reply.status, content=(await read_text(sent, reply)).encode(), request=request
            )


class _BareClient(AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | Omit]:
        """None. The usual ones would take OPENAI_* variables to any endpoint, and are slow to build."""
        return {}


class ChatConnection:
    def __init__(self, http: Http, access: Access, model: Model) -> None:
        base = URL(model.base_url)
        url = base.with_path(f"{base.path.rstrip('/')}/chat/completions", keep_query=True)
        self._url = str(url)
        exchange = _Exchange(http, access, model, url)
        self._client = _BareClient(
            base_url=model.base_url, api_key="unused", max_retries=0, http_client=exchange
        )

    async def post(self, body: bytes) -> str:
        return (await self._client.post(self._url, cast_to=httpx2.Response, content=body)).content.decode()
