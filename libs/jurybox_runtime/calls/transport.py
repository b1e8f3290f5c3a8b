"""The openai package, sending through Jurybox's own HTTP exchange."""

import httpx2
from openai import AsyncOpenAI
from yarl import URL

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.http import Http, Request, read_text


def completions_url(model: Model) -> URL:
    base = URL(model.base_url)
    return base.with_path(f"{base.path.rstrip('/')}/chat/completions", keep_query=True)


class _Transport(httpx2.AsyncBaseTransport):
    """Writes its own headers. The package would add OPENAI_* variables to those of any endpoint."""

    def __init__(self, http: Http, access: Access, model: Model) -> None:
        self._http = http
        self._access = access
        self._model = model
        self._url = completions_url(model)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        headers, secrets = {"Content-Type": "application/json"}, []
        self._access.permit_host(self._url.host or "", self._url.port)
        if self._model.api_key_env:
            secrets.append(self._access.secret(self._model.api_key_env, self._url))
            headers["Authorization"] = f"Bearer {secrets[0]}"
        sent = Request("POST", self._url, headers, request.content, self._model.timeout_seconds, secrets)
        async with await self._http.open(sent) as reply:
            return httpx2.Response(reply.status, content=(await read_text(sent, reply)).encode())


class ChatConnection:
    def __init__(self, http: Http, access: Access, model: Model) -> None:
        self._url = str(completions_url(model))
        self._client = AsyncOpenAI(
            base_url=model.base_url,
            api_key="resolved for each call",
            max_retries=0,
            http_client=httpx2.AsyncClient(transport=_Transport(http, access, model), trust_env=False),
        )

    async def post(self, body: bytes) -> str:
        return (await self._client.post(self._url, cast_to=httpx2.Response, content=body)).content.decode()
