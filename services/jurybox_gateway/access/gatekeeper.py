"""Finds out who is calling, and in which project."""

import hmac
from collections.abc import Mapping
from dataclasses import replace

from jurybox.errors import ForbiddenError, UnauthenticatedError
from jurybox_gateway.access.admitted import Admitted
from jurybox_gateway.access.audit import AuditLog
from jurybox_gateway.access.caller import OPERATORS_TOKEN, Caller
from jurybox_gateway.handlers import Handlers
from jurybox_gateway.projects import directory, tokens
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT


class Gatekeeper:
    def __init__(self, runtime: Runtime, operator_token: str, pages_url: str = "") -> None:
        """With an empty token, no call is the operator's. Links lead to `pages_url`."""
        self.runtime = runtime
        self._log = AuditLog(runtime.database)
        self._operator_token = operator_token
        self._pages_url = pages_url
        self._handlers: dict[str, tuple[float, Handlers]] = {}

    async def admit(self, metadata: Mapping[str, str]) -> Admitted:
        """Takes the entries `authorization` and, optionally, `jurybox-project`."""
        scheme, _, secret = metadata.get("authorization", "").partition(" ")
        wanted = metadata.get("jurybox-project", "")
        if scheme.lower() != "bearer" or not (secret and secret.isascii()):
            raise UnauthenticatedError("The call has no token. Set JURYBOX_TOKEN, or send `Bearer TOKEN`.")
        if hmac.compare_digest(secret.encode(), self._operator_token.encode()):
            return await self.enter(wanted or DEFAULT_PROJECT, OPERATORS_TOKEN)
        project, holder = await self.runtime.database.read(tokens.holder, secret)
        calls = await self.enter(project, Caller(holder))
        if wanted not in ("", project):
            await calls.note_intrusion(wanted)
            raise ForbiddenError(f"This token is for the project {project} only. Unset JURYBOX_PROJECT.")
        return calls

    async def enter(self, project: str, caller: Caller) -> Admitted:
        """For a caller who is known to belong there."""
        born = 0 if project == DEFAULT_PROJECT else await self.runtime.database.read(directory.birth, project)
        # Handlers keep indexes, which must not pass to a later project of the same name.
        if project not in self._handlers or self._handlers[project][0] != born:
            handlers = Handlers(
                replace(self.runtime, access=self.runtime.access.for_project(project)), project
            )
            handlers.pages_url = self._pages_url
            self._handlers[project] = born, handlers
        return Admitted(self._handlers[project][1], self._log, project, caller)
