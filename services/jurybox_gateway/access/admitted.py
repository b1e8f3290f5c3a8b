"""The API for one caller in one project. gRPC, JSON and the pages all reach the handlers through this."""

import re
from collections.abc import AsyncIterator
from typing import Any

from jurybox.errors import ForbiddenError
from jurybox_gateway.access.caller import OPERATORS_TOKEN, Caller
from jurybox_gateway.access.rules import RULES
from jurybox_gateway.handlers import Handlers
from jurybox_proto.calls_pb2 import Calls


class Admitted(Calls):
    def __init__(self, handlers: Handlers, project: str, caller: Caller) -> None:
        self._handlers = handlers
        self.project = project
        self.caller = caller

    async def _reply(self, method: str, request: Any) -> Any:
        return await self._handle(method, request)

    async def _replies(self, method: str, request: Any) -> AsyncIterator[Any]:
        async for response in self._handle(method, request):
            yield response

    def _handle(self, method: str, request: Any) -> Any:
        name = method.rpartition(".")[2]
        if name in RULES:
            self.caller.require(RULES[name].need)
        elif self.caller is not OPERATORS_TOKEN:
            raise ForbiddenError(f"No role may call {name}.")
        return getattr(self._handlers, re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower())(request)
