"""Adding, finding, changing and removing people."""

import secrets
import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox_gateway.people import names, roles
from jurybox_proto.people_pb2 import ROLE_ADMIN, ROLE_REVIEWER, Person, Role
from jurybox_runtime.store.statements import lock
from jurybox_runtime.store.tables.people import people, sessions, sign_in_links


def find(connection: Connection, project: str, *conditions: ColumnElement[bool]) -> list[Person]:
    query = select(people).where(people.c.project == project, *conditions)
    return [_message(row) for row in connection.execute(query.order_by(people.c.create_time))]


def with_id(connection: Connection, project: str, person_id: str) -> Person:
    if person_id.isprintable() and (found := find(connection, project, people.c.person == person_id)):
        return found[0]
    raise NotFoundError("There is no such person. They may have been removed.")


def add(connection: Connection, project: str, name: str, role: Role.ValueType) -> Person:
    _take_turn(connection, project)
    return _insert(connection, project, _free_name(connection, project, name), _checked_role(role))


def owner(connection: Connection, project: str) -> Person:
    """The earliest admin. The first one has no name until they sign in."""
    _take_turn(connection, project)
    admins = find(connection, project, people.c.role == ROLE_ADMIN)
    return admins[0] if admins else _insert(connection, project, "", ROLE_ADMIN)


def reviewer(connection: Connection, project: str, name: str) -> Person:
    """The person of that name, who is added if there is none."""
    _take_turn(connection, project)
    found = _named(connection, project, names.checked(name))
    return found[0] if found else add(connection, project, name, ROLE_REVIEWER)


def note_sign_in(connection: Connection, project: str, person: Person, chosen_name: str) -> Person:
    _take_turn(connection, project)
    name = person.name or _free_name(connection, project, chosen_name)
    return _update(
        connection, project, person, name=name, folded_name=names.folded(name), sign_in_time=time.time()
    )


def change_role(connection: Connection, project: str, person_id: str, role: Role.ValueType) -> Person:
    _take_turn(connection, project)
    person = with_id(connection, project, person_id)
    if _checked_role(role) != ROLE_ADMIN:
        _keep_an_admin(connection, project, person)
    return _update(connection, project, person, role=role)


def remove(connection: Connection, project: str, person_id: str) -> Person:
    _take_turn(connection, project)
    person = with_id(connection, project, person_id)
    _keep_an_admin(connection, project, person)
    for table in sessions, sign_in_links, people:
        connection.execute(delete(table).where(table.c.project == project, table.c.person == person.id))
    return person


def _take_turn(connection: Connection, project: str) -> None:
    """Two admins who remove each other at once must not both succeed."""
    lock(connection, project, "people")


def _keep_an_admin(connection: Connection, project: str, leaving: Person) -> None:
    others = find(connection, project, people.c.role == ROLE_ADMIN, people.c.person != leaving.id)
    if leaving.role == ROLE_ADMIN and not others:
        raise ConflictError(
            f"{leaving.name or 'The owner'} is the only admin. Make someone else an admin first."
        )


def _named(connection: Connection, project: str, name: str) -> list[Person]:
    return find(connection, project, people.c.folded_name == names.folded(name))


def _free_name(connection: Connection, project: str, wanted: str) -> str:
    name = names.checked(wanted)
    if taken := _named(connection, project, name):
        raise ConflictError(
            f"Someone is already called {taken[0].name}. Labels carry names, so add a surname or an initial."
        )
    return name


def _checked_role(role: Role.ValueType) -> Role.ValueType:
    if role not in roles.NAMES:
        raise InputError(f"Choose a role: {', '.join(roles.NAMES.values())}.")
    return role


def _insert(connection: Connection, project: str, name: str, role: Role.ValueType) -> Person:
    person = Person(id=secrets.token_hex(8), name=name, role=role)
    row = {"name": name, "folded_name": names.folded(name), "role": role, "create_time": time.time()}
    connection.execute(insert(people).values(project=project, person=person.id, **row))
    return person


def _update(connection: Connection, project: str, person: Person, **values: Any) -> Person:
    theirs = update(people).where(people.c.project == project, people.c.person == person.id)
    connection.execute(theirs.values(**values))
    return with_id(connection, project, person.id)


def _message(row: Any) -> Person:
    person = Person(id=row.person, name=row.name, role=row.role)
    if row.sign_in_time:
        person.sign_in_time.FromSeconds(int(row.sign_in_time))
    return person
