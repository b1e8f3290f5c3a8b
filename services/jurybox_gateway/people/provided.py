"""People whom the identity provider vouches for. Their groups decide their roles at each sign-in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from sqlalchemy import Connection, select, update

from jurybox_gateway.people import names, roster
from jurybox_proto.people_pb2 import ROLE_ADMIN, ROLE_UNSPECIFIED, Person, Role
from jurybox_runtime.store.tables.people import people
from jurybox_runtime.store.tables.projects import INSTALLATION


@dataclass(frozen=True)
class Identity:
    key: str  # a hash of the issuer and the subject
    name: str
    # By project. A role in INSTALLATION is a role in every project.
    roles: Mapping[str, Role.ValueType]


def settle(connection: Connection, identity: Identity, projects: Iterable[str]) -> dict[str, Person]:
    """Give the person these roles and no others, and return who they are in each project."""
    everywhere = identity.roles.get(INSTALLATION, ROLE_UNSPECIFIED)
    due = {project: max(identity.roles.get(project, everywhere), everywhere) for project in projects}
    due[INSTALLATION] = ROLE_ADMIN if everywhere == ROLE_ADMIN else ROLE_UNSPECIFIED
    # Their rows stay, so that nobody else can take their name and labels.
    theirs = people.c.identity == identity.key
    connection.execute(update(people).where(theirs).values(role=ROLE_UNSPECIFIED))
    return {
        project: _seat(connection, project, identity, role) for project, role in sorted(due.items()) if role
    }


def _seat(connection: Connection, project: str, identity: Identity, role: Role.ValueType) -> Person:
    roster.take_turn(connection, project)
    theirs = people.c.project == project, people.c.identity == identity.key
    if person_id := connection.scalar(select(people.c.person).where(*theirs)):
        connection.execute(update(people).where(*theirs).values(role=role))
        person = roster.with_id(connection, project, person_id)
    else:
        name = names.tidied(identity.name)
        numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
        free = next(each for each in numbered if not roster.named(connection, project, each))
        person = roster.insert_person(connection, project, free, role, identity.key)
    return roster.note_sign_in(connection, project, person, "")
