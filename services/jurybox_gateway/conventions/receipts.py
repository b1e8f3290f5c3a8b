"""The table of request ids. A row with no response is a call that some gateway has in hand."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, update

from jurybox.errors import ConflictError, InputError, NotFoundError, Violation
from jurybox_runtime.store.statements import insert_missing
from jurybox_runtime.store.tables.gateway import receipts

KEPT_SECONDS = 24 * 3600
# In place of a request's hash. The row stays, since a request is never done twice.
_OF_A_DELETED_RUN = "deleted"


@dataclass(frozen=True)
class Receipt:
    project: str
    request_id: str
    lease_seconds: float

    def exists(self, connection: Connection) -> bool:
        return self._row(connection) is not None

    def claim(self, connection: Connection, content: str) -> bool:
        now = time.time()
        expired = receipts.c.due_time < now - KEPT_SECONDS
        connection.execute(delete(receipts).where(receipts.c.project == self.project, expired))
        row = {"project": self.project, "id": self.request_id, "content": content}
        new: Any = insert_missing(connection, receipts)
        made = connection.execute(new.returning(receipts.c.id), row | {"due_time": now + self.lease_seconds})
        return made.first() is not None

    def is_in_hand(self, connection: Connection, content: str) -> bool:
        row = self._row(connection)
        return bool(row and row.content == content and row.response is None and row.due_time > time.time())

    def answer(self, connection: Connection, content: str) -> bytes | None:
        """None if the first call failed, or another retry has since taken its place."""
        row = self._row(connection)
        if row and row.content == _OF_A_DELETED_RUN:
            raise NotFoundError("This request was done, and its run has been deleted since.")
        if row and row.content != content:
            problem = "This request id was used for another request. Give each request a new one."
            raise InputError(
                problem, reason="REQUEST_ID_REUSED", violations=[Violation("request_id", problem)]
            )
        if row and row.response is None and row.due_time <= time.time():
            raise ConflictError(
                "The server stopped while it was doing this request, so it may or may not be done. "
                "Look whether it was, and if not, send it with a new request id.",
                reason="OUTCOME_UNKNOWN",
            )
        return row.response if row else None

    def renew(self, connection: Connection) -> None:
        connection.execute(update(receipts).where(self._is).values(due_time=time.time() + self.lease_seconds))

    def keep(self, connection: Connection, response: bytes) -> None:
        connection.execute(update(receipts).where(self._is).values(response=response))

    def release(self, connection: Connection) -> None:
        connection.execute(delete(receipts).where(self._is))

    def _row(self, connection: Connection) -> Any:
        current = receipts.c.due_time >= time.time() - KEPT_SECONDS
        return connection.execute(select(receipts).where(self._is, current)).first()

    @property
    def _is(self) -> ColumnElement[bool]:
        return (receipts.c.project == self.project) & (receipts.c.id == self.request_id)


def naming(connection: Connection, project: str, run_ids: Iterable[str]) -> list[str]:
    """The request ids whose answers name one of these runs, and so may quote it."""
    named = re.compile("|".join(map(re.escape, run_ids)).encode()).search
    query = select(receipts.c.id, receipts.c.response).filter_by(project=project)
    rows = connection.execute(query.execution_options(yield_per=100))
    return [request_id for request_id, response in rows if response and named(response)]


def forget_answers(connection: Connection, project: str, request_ids: list[str]) -> None:
    chosen = update(receipts).where(receipts.c.project == project, receipts.c.id.in_(request_ids))
    connection.execute(chosen.values(content=_OF_A_DELETED_RUN, response=b""))
