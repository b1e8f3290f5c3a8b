"""One conversation with an HTTP target, in which no session is sent a turn twice."""

from collections.abc import Awaitable, Callable

from jurybox.errors import InputError
from jurybox.suite.conversation_mistakes import sends_history
from jurybox.suite.templates import method_of
from jurybox_collector.targets.base import Exchange, SessionLostError
from jurybox_collector.targets.session import Session
from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED, Failure
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import HttpTarget
from jurybox_runtime.calls.failures import CallError

# HTTP clients and proxies send these again by themselves when a connection drops.
_REPEATABLE_METHODS = ("GET", "PUT")


class HttpTalk:
    def __init__(
        self,
        http: HttpTarget,
        new_session: Callable[[], Session],
        send: Callable[[Record, Session], Awaitable[Exchange]],
    ) -> None:
        self._http = http
        self._new_session = new_session
        self._send = send
        self._session = new_session()
        self._failure: Failure | None = None

    async def ask(self, case: Record) -> Exchange:
        """One try at a turn. The first turn's every try has a new session, so it can simply be repeated."""
        if not case.history:
            self._session = self._new_session()
        elif self._failure and self._session.keeps_state:
            raise SessionLostError(self._failure)
        else:
            self._check_it_remembers()
        try:
            exchange = await self._send(case, self._session)
        except CallError as error:
            self._failure = error.failure
            raise
        self._failure = None
        return exchange

    def _check_it_remembers(self) -> None:
        http, session = self._http, self._session
        if (place := http.session or http.session_header) and not session.id:
            raise CallError(FAILURE_CAUSE_REJECTED, f"The first reply has no session id at {place!r}.")
        if not (session.keeps_state or sends_history(http)):
            raise InputError(
                "The target cannot follow a conversation: it set no cookie, and its request has no "
                "{{history}}, {{messages}} or {{session}}. Add one of them."
            )
        if session.keeps_state and method_of(http) in _REPEATABLE_METHODS:
            raise InputError(
                f"The target keeps a session, and a {method_of(http)} request may be sent twice on its way. "
                "Use `method: POST`."
            )
