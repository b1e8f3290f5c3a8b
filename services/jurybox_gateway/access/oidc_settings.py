"""The JURYBOX_OIDC_* variables."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from yarl import URL

from jurybox.errors import InputError
from jurybox_gateway.people import roles
from jurybox_gateway.projects.directory import NAME
from jurybox_proto.people_pb2 import Role
from jurybox_runtime.settings import LOOPBACK
from jurybox_runtime.store.tables.projects import INSTALLATION

Roles = dict[str, Role.ValueType]


@dataclass(frozen=True)
class OidcSettings:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    groups_claim: str
    groups: Mapping[str, Roles]

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "OidcSettings | None":
        issuer, client_id, secret, claim, groups = (
            environment.get(f"JURYBOX_OIDC_{name}", "").strip()
            for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "GROUPS_CLAIM", "GROUPS")
        )
        if not (issuer or client_id):
            return None
        if not is_private(issuer):
            raise InputError("JURYBOX_OIDC_ISSUER must be the provider's https address.")
        if not client_id:
            raise InputError("JURYBOX_OIDC_CLIENT_ID must be the id that the provider gave Jurybox.")
        return cls(issuer, client_id, secret, claim or "groups", _groups(groups))

    def roles_of(self, groups: Iterable[str]) -> Roles:
        """In each project, the highest role that any of the groups gives."""
        given = (pair for group in groups for pair in self.groups.get(group, {}).items())
        return dict(sorted(given))


def is_private(address: str) -> bool:
    """Whether nobody on the way can read or change what goes there."""
    try:
        url = URL(address)
    except ValueError:
        return False
    return bool(url.host) and (url.scheme == "https" or (url.scheme == "http" and url.host in LOOPBACK))


def _groups(text: str) -> dict[str, Roles]:
    try:
        groups = {
            group: {project: roles.BY_NAME[role] for project, role in given.items()}
            for group, given in json.loads(text).items()
        }
        if all(name == INSTALLATION or NAME.fullmatch(name) for given in groups.values() for name in given):
            return groups
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        'JURYBOX_OIDC_GROUPS must be JSON like {"hr-staff": {"hr": "reviewer"}, "platform": {"*": "admin"}}: '
        f"a group, then a project, then one of {', '.join(roles.BY_NAME)}."
    )
