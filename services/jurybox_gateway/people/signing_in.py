"""Links and sessions. Each is a random secret, of which the database holds only a hash."""

import secrets
import time
from collections.abc import Mapping
from datetime import timedelta

from google.protobuf.timestamp_pb2 import Timestamp
from sqlalchemy import ColumnElement, Connection, Table, and_, delete, insert, select, update

from jurybox.errors import ConflictError, UnauthenticatedError
from jurybox_core.digest import digest
from jurybox_gateway.people import roster
from jurybox_proto.people_pb2 import ROLE_UNSPECIFIED, Person, Role, SignInLink, SignInResponse
from jurybox_runtime.store.statements import insert_missing, same_key
from jurybox_runtime.store.tables.people import cookie_names, people, sessions, sign_in_links
from jurybox_runtime.store.tables.projects import INSTALLATION

INVITATION_LIFE = timedelta(days=7)
# These are printed, and so reach logs.
PRINTED_LINK_LIFE = timedelta(days=1)
SESSION_LIFE = timedelta(days=30)
# For an operator, and for anyone whose groups must be read again.
SHORT_SESSION_LIFE = timedelta(hours=8)
ENDED = "The session has ended. Sign in again."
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


def find_link(connection: Connection, secret: str) -> tuple[str, Person]:
    """The link's project, and whom it signs in there."""
    for found in _holders(connection, sign_in_links, secret).items():
        return found
    raise UnauthenticatedError(_SPENT)


def link_holder(connection: Connection, project: str, secret: str) -> Person:
    if person := _holders(connection, sign_in_links, secret).get(project):
        return person
    raise UnauthenticatedError(_SPENT)


def seats_of(connection: Connection, secret: str) -> dict[str, Person]:
    """Who a session is in each project."""
    return _holders(connection, sessions, secret)


def session_holder(connection: Connection, project: str, secret: str) -> Person:
    if person := seats_of(connection, secret).get(project):
        return person
    raise UnauthenticatedError(ENDED)


def sign_in(
    connection: Connection, project: str, secret: str, chosen_name: str, earlier: str = ""
) -> SignInResponse:
    """A link to a further project adds to the browser's earlier session. Any other link replaces it."""
    person = roster.note_sign_in(connection, project, link_holder(connection, project, secret), chosen_name)
    # Of two requests that bring one link at once, only one deletes it.
    if not connection.execute(delete(sign_in_links).where(_live(sign_in_links, secret))).rowcount:
        raise UnauthenticatedError(_SPENT)
    life = SHORT_SESSION_LIFE if project == INSTALLATION else SESSION_LIFE
    session = start_session(connection, {project: person}, life)
    if seats_of(connection, earlier).keys().isdisjoint([project, INSTALLATION]):
        connection.execute(update(sessions).where(_live(sessions, earlier)).values(digest=digest(session)))
    sign_out(connection, earlier)
    return SignInResponse(session=session, expire_time=Timestamp(seconds=_end_of(life)), person=person)


def start_session(connection: Connection, seats: Mapping[str, Person], life: timedelta) -> str:
    return _issue(connection, sessions, seats, _end_of(life))


def sign_out(connection: Connection, secret: str) -> dict[str, Person]:
    seats = seats_of(connection, secret)
    connection.execute(delete(sessions).where(_live(sessions, secret)))
    return seats


def cookie_name(connection: Connection) -> str:
    """Made once, and then the same for every gateway."""
    fresh = {"project": INSTALLATION, "name": f"jurybox-{secrets.token_hex(4)}"}
    connection.execute(insert_missing(connection, cookie_names), fresh)
    return str(connection.scalar(select(cookie_names.c.name)))


def addressed(link: SignInLink, pages_url: str) -> SignInLink:
    link.url = f"{pages_url}/sign-in/{link.secret}"
    return link


def _link(connection: Connection, project: str, person: Person, life: timedelta) -> SignInLink:
    if person.from_provider:  # a link would outlast the loss of their group
        raise ConflictError(f"{person.name} signs in at the identity provider, and needs no link.")
    end = _end_of(life)
    secret = _issue(connection, sign_in_links, {project: person}, end)
    return SignInLink(secret=secret, expire_time=Timestamp(seconds=end), person=person)


def _end_of(life: timedelta) -> int:
    return int(time.time() + life.total_seconds())


def _issue(connection: Connection, table: Table, seats: Mapping[str, Person], end: int) -> str:
    secret = secrets.token_urlsafe(32)
    for project, person in seats.items():
        connection.execute(
            delete(table).where(table.c.project == project, table.c.expire_time <= time.time())
        )
        connection.execute(
            insert(table).values(project=project, digest=digest(secret), person=person.id, expire_time=end)
        )
    return secret


def _holders(connection: Connection, table: Table, secret: str) -> dict[str, Person]:
    query = select(people).join(table, same_key(people, table))
    rows = connection.execute(query.where(_live(table, secret), people.c.role != ROLE_UNSPECIFIED))
    return {row.project: roster.as_message(row) for row in rows}


def _live(table: Table, secret: str) -> ColumnElement[bool]:
    return and_(table.c.digest == digest(secret), table.c.expire_time > time.time())
