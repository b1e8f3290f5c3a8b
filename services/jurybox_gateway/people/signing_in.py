"""Links and sessions. Each is a random secret, of which the database holds only a hash."""

import secrets
import time
from datetime import timedelta

from google.protobuf.timestamp_pb2 import Timestamp
from sqlalchemy import ColumnElement, Connection, Table, and_, delete, insert, select

from jurybox.errors import UnauthenticatedError
from jurybox_core.digest import digest
from jurybox_gateway.people import roster
from jurybox_proto.people_pb2 import Person, Role, SignInLink, SignInResponse
from jurybox_runtime.store.statements import insert_missing
from jurybox_runtime.store.tables.people import cookie_names, people, sessions, sign_in_links

INVITATION_LIFE = timedelta(days=7)
# These are printed, and so reach logs.
PRINTED_LINK_LIFE = timedelta(days=1)
SESSION_LIFE = timedelta(days=30)
_SPENT = "A link works once, and for a limited time. Ask the person who invited you for a new one."


def invite(connection: Connection, project: str, name: str, role: Role.ValueType) -> SignInLink:
    return _link(connection, project, roster.add(connection, project, name, role), INVITATION_LIFE)


def renew_link(connection: Connection, project: str, person_id: str) -> SignInLink:
    person, links = roster.with_id(connection, project, person_id), sign_in_links.c
    connection.execute(delete(sign_in_links).where(links.project == project, links.person == person.id))
    return _link(connection, project, person, INVITATION_LIFE)


def create_link(connection: Connection, project: str, name: str) -> SignInLink:
    person = roster.reviewer(connection, project, name) if name else roster.owner(connection, project)
    return _link(connection, project, person, PRINTED_LINK_LIFE)


def link_holder(connection: Connection, project: str, secret: str) -> Person:
    return _holder(connection, project, sign_in_links, secret, _SPENT)


def session_holder(connection: Connection, project: str, secret: str) -> Person:
    return _holder(connection, project, sessions, secret, "The session has ended. Sign in with a new link.")


def sign_in(connection: Connection, project: str, secret: str, chosen_name: str) -> SignInResponse:
    person = roster.note_sign_in(connection, project, link_holder(connection, project, secret), chosen_name)
    # Of two requests that bring one link at once, only one deletes it.
    if not connection.execute(delete(sign_in_links).where(_live(project, sign_in_links, secret))).rowcount:
        raise UnauthenticatedError(_SPENT)
    session, expire_time = _issue(connection, project, sessions, person, SESSION_LIFE)
    return SignInResponse(session=session, expire_time=expire_time, person=person)


def sign_out(connection: Connection, project: str, secret: str) -> None:
    connection.execute(delete(sessions).where(_live(project, sessions, secret)))


def cookie_name(connection: Connection, project: str) -> str:
    """Made once, and then the same for every gateway."""
    fresh = {"project": project, "name": f"jurybox-{secrets.token_hex(4)}"}
    connection.execute(insert_missing(connection, cookie_names), fresh)
    return str(connection.scalar(select(cookie_names.c.name).where(cookie_names.c.project == project)))


def _link(connection: Connection, project: str, person: Person, life: timedelta) -> SignInLink:
    secret, expire_time = _issue(connection, project, sign_in_links, person, life)
    return SignInLink(secret=secret, expire_time=expire_time, person=person)


def _issue(
    connection: Connection, project: str, table: Table, person: Person, life: timedelta
) -> tuple[str, Timestamp]:
    secret, end = secrets.token_urlsafe(32), int(time.time() + life.total_seconds())
    connection.execute(delete(table).where(table.c.project == project, table.c.expire_time <= time.time()))
    connection.execute(
        insert(table).values(project=project, digest=digest(secret), person=person.id, expire_time=end)
    )
    return secret, Timestamp(seconds=end)


def _holder(connection: Connection, project: str, table: Table, secret: str, refusal: str) -> Person:
    holder = select(table.c.person).where(_live(project, table, secret)).scalar_subquery()
    if found := roster.find(connection, project, people.c.person == holder):
        return found[0]
    raise UnauthenticatedError(refusal)


def _live(project: str, table: Table, secret: str) -> ColumnElement[bool]:
    return and_(
        table.c.project == project, table.c.digest == digest(secret), table.c.expire_time > time.time()
    )
