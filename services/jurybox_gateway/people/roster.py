"""Adding, finding, changing and removing people."""

import secrets
import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from jurybox.errors import ConflictError, NotFoundError
from jurybox_gateway.people import names, roles
from jurybox_proto.people_pb2 import ROLE_ADMIN, ROLE_REVIEWER, ROLE_UNSPECIFIED, Person, Role
from jurybox_runtime.store.statements import lock
from jurybox_runtime.store.tables.people import people, sessions, sign_in_links


def find(connection: Connection, project: str, *conditions: ColumnElement[bool]) -> list[Person]:
    query = select(people).where(people.c.project == project, *conditions)
    return [as_message(row) for row in connection.execute(query.order_by(people.c.create_time))]


def members(connection: Connection, project: str) -> list[Person]:
    """Someone from the identity provider who has lost their role keeps their row, but is no member."""
    return find(connection, project, people.c.role != ROLE_UNSPECIFIED)


def with_id(connection: Connection, project: str, person_id: str) -> Person:
    if person_id.isprintable() and (found := find(connection, project, people.c.person == person_id)):
        return found[0]
    raise NotFoundError("There is no such person. They may have been removed.")


def add(connection: Connection, project: str, name: str, role: Role.ValueType) -> Person:
    take_turn(connection, project)
    return insert_person(connection, project, _free_name(connection, project, name), roles.checked(role))


def owner(connection: Connection, project: str) -> Person:
    """The earliest admin who signs in by link. The first one has no name until they sign in."""
    take_turn(connection, project)
    admins = find(connection, project, people.c.role == ROLE_ADMIN, people.c.identity.is_(None))
    return admins[0] if admins else insert_person(connection, project, "", ROLE_ADMIN)


def reviewer(connection: Connection, project: str, name: str) -> Person:
    """The person of that name, who is added if there is none."""
    take_turn(connection, project)
    found = named(connection, project, names.checked(name))
    return found[0] if found else add(connection, project, name, ROLE_REVIEWER)


def note_sign_in(connection: Connection, project: str, person: Person, chosen_name: str) -> Person:
    take_turn(connection, project)
    name = person.name or _free_name(connection, project, chosen_name)
    return _update(
        connection, project, person, name=name, folded_name=names.folded(name), sign_in_time=time.time()
    )


def change_role(connection: Connection, project: str, person_id: str, role: Role.ValueType) -> Person:
    take_turn(connection, project)
    person = with_id(connection, project, person_id)
    if person.from_provider:
        raise ConflictError(
            f"{person.name}'s groups at the identity provider decide their role. Change it there."
        )
    if roles.checked(role) != ROLE_ADMIN:
        _keep_an_admin(connection, project, person)
    return _update(connection, project, person, role=role)


def remove(connection: Connection, project: str, person_id: str) -> Person:
    take_turn(connection, project)
    person = with_id(connection, project, person_id)
    _keep_an_admin(connection, project, person)
    _update(connection, project, person, role=ROLE_UNSPECIFIED)
    for table in [sessions] if person.from_provider else [sessions, sign_in_links, people]:
        connection.execute(delete(table).where(table.c.project == project, table.c.person == person.id))
    return person


def take_turn(connection: Connection, project: str) -> None:
    """Two admins who remove each other at once must not both succeed."""
    lock(connection, project, "people")


def _keep_an_admin(connection: Connection, project: str, leaving: Person) -> None:
    others = find(connection, project, people.c.role == ROLE_ADMIN, people.c.person != leaving.id)
    if leaving.role == ROLE_ADMIN and not others:
        raise ConflictError(
            f"{leaving.name or 'The owner'} is the only admin. Make someone else an admin first."
        )


def named(connection: Connection, project: str, name: str) -> list[Person]:
    return find(connection, project, people.c.folded_name == names.folded(name))


def _free_name(connection: Connection, project: str, wanted: str) -> str:
    name = names.checked(wanted)
    if taken := named(connection, project, name):
        raise ConflictError(
            f"Someone is already called {taken[0].name}. Labels carry names, so add a surname or an initial."
        )
    return name


def insert_person(
    connection: Connection, project: str, name: str, role: Role.ValueType, identity: str | None = None
) -> Person:
    person = Person(id=secrets.token_hex(8), name=name, role=role, from_provider=bool(identity))
    row = {"name": name, "folded_name": names.folded(name), "role": role, "create_time": time.time()}
    connection.execute(insert(people).values(project=project, person=person.id, identity=identity, **row))
    return person


def _update(connection: Connection, project: str, person: Person, **values: Any) -> Person:
    theirs = update(people).where(people.c.project == project, people.c.person == person.id)
    connection.execute(theirs.values(**values))
    return with_id(connection, project, person.id)


def as_message(row: Any) -> Person:
    person = Person(id=row.person, name=row.name, role=row.role, from_provider=bool(row.identity))
    if row.sign_in_time:
        person.sign_in_time.FromSeconds(int(row.sign_in_time))
    return person
