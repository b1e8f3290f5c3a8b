"""Finds out who is calling, and in which project."""

import hmac
from collections.abc import Mapping

from jurybox.errors import NotFoundError, UnauthenticatedError
from jurybox_gateway.access.admitted import Admitted
from jurybox_gateway.access.caller import OPERATORS_TOKEN
from jurybox_gateway.handlers import Handlers
from jurybox_runtime.runtime import Runtime


class Gatekeeper:
    def __init__(self, runtime: Runtime, operator_token: str, pages_url: str = "") -> None:
        self.runtime = runtime
        self._authorization = f"Bearer {operator_token}".encode()
        self._handlers = Handlers(runtime, "default")
        self._handlers.pages_url = pages_url

    async def admit(self, metadata: Mapping[str, str]) -> Admitted:
        """Takes the entries `authorization` and, optionally, `jurybox-project`."""
        if not hmac.compare_digest(metadata.get("authorization", "").encode(), self._authorization):
            raise UnauthenticatedError("The server refused the token. Set JURYBOX_TOKEN to the server's.")
        project = metadata.get("jurybox-project") or "default"
        if project != "default":
            raise NotFoundError(f"There is no project {project!r}.")
        return Admitted(self._handlers, project, OPERATORS_TOKEN)
