"""Posting a chat completion's request to one entry of a suite."""

from yarl import URL

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.completions import key_header
from jurybox_runtime.calls.http import Http, Request, read_text


class ChatConnection:
    def __init__(self, http: Http, access: Access, model: Model) -> None:
        base = URL(model.base_url)
        self._url = base.with_path(f"{base.path.rstrip('/')}/chat/completions", keep_query=True)
        self._http = http
        self._access = access
        self._model = model

    async def post(self, body: bytes) -> str:
        """The key is resolved for each call, and is in nothing that outlives it."""
        headers, secrets = {"Content-Type": "application/json"}, []
        if self._model.api_key_env:
            secrets.append(self._access.secret(self._model.api_key_env, self._url))
            headers |= key_header(self._url, secrets[0])
        request = Request("POST", self._url, headers, body, self._model.timeout_seconds, secrets)
        async with await self._http.open(request) as reply:
            return await read_text(request, reply)
