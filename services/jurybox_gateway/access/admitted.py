"""The API for one caller in one project. gRPC, JSON and the pages all reach the handlers through this."""

import re
from collections.abc import AsyncIterator, Mapping
from typing import Any

from jurybox.errors import ForbiddenError
from jurybox_gateway.access.audit import AuditLog, Event, details_of, outcome_of
from jurybox_gateway.access.caller import OPERATORS_TOKEN, Caller
from jurybox_gateway.access.confining import conceal, confine
from jurybox_gateway.access.rules import RULES, Rule
from jurybox_gateway.handlers import Handlers
from jurybox_gateway.people.roles import Need
from jurybox_gateway.projects.directory import NAME
from jurybox_proto.calls_pb2 import Calls
from jurybox_runtime.store.tables.projects import INSTALLATION

_UNLISTED = Rule("operator", changes=True)
# It spends money and changes nothing else, and its callers cannot wait for one more commit.
_SCORE = "Score"


class Admitted(Calls):
    def __init__(self, handlers: Handlers, log: AuditLog, project: str, caller: Caller) -> None:
        self._handlers = handlers
        self._log = log
        self.project = project
        self.caller = caller

    async def require(self, need: Need, action: str) -> None:
        """For a page, which is refused before it makes any call."""
        try:
            self.caller.require(need)
        except ForbiddenError:
            await self.note_refusal(action)
            raise

    async def note_refusal(self, action: str, details: Mapping[str, str] | None = None) -> None:
        await self._log.record(Event(self.project, self.caller.person, action), "refused", details)

    async def note_intrusion(self, project: str) -> None:
        """The caller asked for a project that is not theirs."""
        await self.note_refusal("EnterProject", {"project": project} if NAME.fullmatch(project) else None)

    async def _reply(self, method: str, request: Any) -> Any:
        name = method.rpartition(".")[2]
        handle, rule = await self._permitted(name, request), RULES.get(name, _UNLISTED)
        if not rule.changes or getattr(request, "validate_only", False):
            return conceal(await handle(request), self.caller)
        # What is done to a project must outlive it.
        event = Event(INSTALLATION if rule.need == "operator" else self.project, self.caller.person, name)
        try:
            if name != _SCORE:
                await self._log.record(event, "begun", details_of(request))  # so that no crash hides a change
            response = await handle(request)
        except BaseException as error:
            await self._log.record(event, outcome_of(error), details_of(request))
            raise
        await self._log.record(event, "done", details_of(request, response))
        return response

    async def _replies(self, method: str, request: Any) -> AsyncIterator[Any]:
        """No call that answers with a stream changes anything."""
        handle = await self._permitted(method.rpartition(".")[2], request)
        async for response in handle(request):
            yield response

    async def _permitted(self, name: str, request: Any) -> Any:
        try:
            if name not in RULES and self.caller is not OPERATORS_TOKEN:
                raise ForbiddenError(f"No role may call {name}.")
            self.caller.require(RULES.get(name, _UNLISTED).need)
            confine(request, self.caller)
        except ForbiddenError:
            await self.note_refusal(name, details_of(request))
            raise
        return getattr(self._handlers, re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower())
