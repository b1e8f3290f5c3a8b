"""What each role may do. Every check of a role comes here."""

from typing import Literal

from jurybox.errors import ForbiddenError, InputError
from jurybox_proto.people_pb2 import ROLE_ADMIN, ROLE_EDITOR, ROLE_REVIEWER, ROLE_VIEWER, Person, Role

RoleName = Literal["reviewer", "viewer", "editor", "admin"]
# A member has any role in the project. An operator stands above all projects.
Need = RoleName | Literal["member", "operator"]

NAMES: dict[Role.ValueType, RoleName] = {
    ROLE_REVIEWER: "reviewer",
    ROLE_VIEWER: "viewer",
    ROLE_EDITOR: "editor",
    ROLE_ADMIN: "admin",
}
BY_NAME: dict[str, Role.ValueType] = {name: role for role, name in NAMES.items()}
# Not a ladder: a reviewer who could read results would no longer label blind.
_HELD_BY: dict[RoleName, tuple[Role.ValueType, ...]] = {
    "reviewer": (ROLE_REVIEWER, ROLE_EDITOR, ROLE_ADMIN),
    "viewer": (ROLE_VIEWER, ROLE_EDITOR, ROLE_ADMIN),
    "editor": (ROLE_EDITOR, ROLE_ADMIN),
    "admin": (ROLE_ADMIN,),
}
_WORK: dict[RoleName, str] = {
    "reviewer": "label responses",
    "viewer": "read results",
    "editor": "work on suites and runs",
    "admin": "manage the project",
}


def checked(role: Role.ValueType) -> Role.ValueType:
    if role not in NAMES:
        raise InputError(f"Choose a role: {', '.join(NAMES.values())}.")
    return role


def may(person: Person, role: RoleName) -> bool:
    """Whether the person may do what that role does."""
    return person.role in _HELD_BY[role]


def require(person: Person, role: RoleName) -> None:
    if not may(person, role):
        raise ForbiddenError(
            f"{person.name} has the role {NAMES[person.role]}, which cannot {_WORK[role]}. "
            "An admin can change that on the People page."
        )
