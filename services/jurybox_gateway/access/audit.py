"""The audit log: who did what, when, and how it ended."""

import asyncio
import re
import secrets
import time
from collections.abc import Mapping

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from sqlalchemy import Connection, select

from jurybox.errors import ForbiddenError, InputError
from jurybox_gateway.people import roles
from jurybox_gateway.projects.directory import NAME
from jurybox_gateway.runs import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from jurybox_proto.people_pb2 import Person
from jurybox_proto.projects_pb2 import AuditEvent, ListAuditEventsRequest, ListAuditEventsResponse
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Journal
from jurybox_runtime.store.statements import Values, insert_or_replace
from jurybox_runtime.store.tables.projects import audit_events

# Only these are copied from a request or its answer, so that no secret or users' text can be.
_DETAILS = {
    "run": ("run_id", "run.id", "name.run_id"),
    "position": ("name.position",),
    "suite": ("id", "kept.id"),
    "person": ("person_id", "link.person.id"),
    "token": ("token_id", "token.id"),
    "role": ("token.role", "person.role", "link.person.role"),
    "project": ("project.name", "project"),
    "budget": ("budget",),
    "before": ("before_time",),
    "deleted": ("deleted",),
}


class Event:
    """One row of the log, which can be saved again with a later outcome."""

    def __init__(self, project: str, actor: Person, action: str) -> None:
        now = time.time_ns()
        self._key = {"project": project, "id": f"{now:016x}{secrets.token_hex(4)}"}
        self._event = AuditEvent(actor=Person(id=actor.id, name=actor.name, role=actor.role), action=action)
        self._event.time.FromNanoseconds(now)

    def row(self, outcome: str, details: Mapping[str, str] | None = None) -> Values:
        event = AuditEvent(outcome=outcome, details=details)
        event.MergeFrom(self._event)
        return {**self._key, "body": event.SerializeToString()}

    def store(self, connection: Connection, outcome: str) -> None:
        """In the transaction of its change."""
        _save_events(connection, [self.row(outcome)])


class AuditLog:
    def __init__(self, database: Database) -> None:
        self._journal = Journal(database)

    def record(
        self, event: Event, outcome: str, details: Mapping[str, str] | None = None
    ) -> asyncio.Future[None]:
        """Done once it is committed. It is committed even if nobody waits."""
        return self._journal.save([(_save_events, event.row(outcome, details))])


def outcome_of(error: BaseException) -> str:
    if isinstance(error, InputError):
        return "refused" if isinstance(error, ForbiddenError) else "rejected"
    return "failed" if isinstance(error, Exception) else "cancelled"


def details_of(*messages: object) -> dict[str, str]:
    return {
        name: text
        for message in messages
        for name, paths in _DETAILS.items()
        for path in paths
        if (text := _detail(message, path))
    }


def in_words(action: str) -> str:
    """Such as "Give label" for GiveLabel. A page's route stays as it is."""
    return action if " " in action else re.sub(r"(?<!^)(?=[A-Z])", " ", action).capitalize()


def page(connection: Connection, project: str, request: ListAuditEventsRequest) -> ListAuditEventsResponse:
    size = min(max(request.page_size, 0) or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    query = select(audit_events).where(audit_events.c.project == project).order_by(audit_events.c.id.desc())
    if request.page_token:
        if not re.fullmatch(r"[0-9a-f]{24}", request.page_token):
            raise InputError("The page token is not one of the audit log's. Start from the first page.")
        query = query.where(audit_events.c.id < request.page_token)
    rows = connection.execute(query.limit(size + 1)).all()
    return ListAuditEventsResponse(
        events=[AuditEvent.FromString(row.body) for row in rows[:size]],
        next_page_token=rows[size - 1].id if len(rows) > size else "",
    )


def _detail(value: object, path: str) -> str:
    for name in path.split("."):
        field = value.DESCRIPTOR.fields_by_name.get(name) if isinstance(value, Message) else None
        if field is None or (field.has_presence and not value.HasField(name)):  # type: ignore[attr-defined]
            return ""
        value = getattr(value, name)
    match value:
        case str() if NAME.fullmatch(value):  # as every id is too
            return value
        case int() if path.endswith("role"):
            return roles.NAMES.get(value, "")  # type: ignore[call-overload,no-any-return]
        case int() | float():
            return f"{value:.12g}"
        case Timestamp() if 0 <= value.seconds < 2**33:
            return time.strftime("%Y-%m-%d %H:%M", time.gmtime(value.seconds))
    return ""


def _save_events(connection: Connection, rows: list[Values]) -> None:
    connection.execute(insert_or_replace(connection, audit_events), rows)
