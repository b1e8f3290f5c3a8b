"""Which hosts a suite may call, and which secrets it may send there."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Protocol

from yarl import URL

from jurybox.errors import InputError
from jurybox_runtime.settings import Credential


class Access(Protocol):
    def for_project(self, project: str) -> "Access":
        """The same hosts, with the secrets that this project may use."""

    def permit_host(self, host: str, port: int | None = None) -> None: ...

    def permit_secret(self, name: str, url: URL) -> None:
        """Refuse a secret that could not be sent to that address."""

    def secret(self, name: str, url: URL) -> str: ...

    def credential(self, name: str) -> Credential | None:
        """The operator's credential of that name, which other projects may be using too."""

    def credentials(self) -> Mapping[str, str]:
        """The operator's credentials by name, each with the address that it is bound to."""


class UserAccess:
    """A command acts for the user who typed it: any host, and the user's own variables."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment

    def for_project(self, project: str) -> "UserAccess":
        return self

    def permit_host(self, host: str, port: int | None = None) -> None:
        return

    def permit_secret(self, name: str, url: URL) -> None:
        self.secret(name, url)

    def secret(self, name: str, url: URL) -> str:
        # The name goes unquoted only when it reads as a variable's, in case a key was pasted there.
        shown = name if name.isupper() or len(name) < 20 else f"{name[:4]}…"
        subject = f"The variable {shown}, which the suite needs for {url.host},"
        return _read(self._environment, name, subject, f" Set it with: export {shown}=...")

    def credential(self, name: str) -> Credential | None:
        return None

    def credentials(self) -> Mapping[str, str]:
        return {}


class OperatorAccess:
    """A server acts for strangers: only listed hosts, and only the operator's credentials."""

    def __init__(
        self,
        environment: Mapping[str, str],
        hosts: Sequence[str],
        credentials: Mapping[str, Credential],
        project: str = "",
    ) -> None:
        self._environment = environment
        self._hosts = hosts
        self._every_credential = credentials
        self._credentials = {
            name: each
            for name, each in credentials.items()
            if each.projects is None or project in each.projects
        }

    def for_project(self, project: str) -> "OperatorAccess":
        return OperatorAccess(self._environment, self._hosts, self._every_credential, project)

    def permit_host(self, host: str, port: int | None = None) -> None:
        names = [host.lower(), f"{host.lower()}:{port}"]
        if not any(fnmatchcase(name, pattern) for name in names for pattern in self._hosts):
            raise InputError(
                f"This server may not call {host}. Its operator lists hosts in JURYBOX_ALLOWED_HOSTS."
            )

    def permit_secret(self, name: str, url: URL) -> None:
        if name not in self._credentials:
            raise InputError(
                f"This server has no credential {name} for this project, and never reads a variable "
                "that a suite names. Its operator defines credentials in JURYBOX_CREDENTIALS."
            )
        bound = URL(self._credentials[name].url)
        if not is_within(url, bound):
            raise InputError(f"The credential {name} may be sent only to {bound}.")

    def secret(self, name: str, url: URL) -> str:
        self.permit_secret(name, url)
        return _read(self._environment, self._credentials[name].env, f"The server's credential {name}")

    def credential(self, name: str) -> Credential | None:
        return self._credentials.get(name)

    def credentials(self) -> Mapping[str, str]:
        return {name: credential.url for name, credential in self._credentials.items()}


def is_within(url: URL, bound: URL) -> bool:
    """Whether a secret that is bound to one address may be sent to the other."""
    same_origin = (url.scheme, url.host, url.port) == (bound.scheme, bound.host, bound.port)
    inside = f"{url.path}/".startswith(f"{bound.path.rstrip('/')}/") and ".." not in url.path.split("/")
    return same_origin and inside


def _read(environment: Mapping[str, str], variable: str, subject: str, advice: str = "") -> str:
    value = environment.get(variable, "").strip()
    if not value:
        raise InputError(f"{subject} is not set.{advice}")
    if not value.isprintable():
        raise InputError(f"{subject} holds a line break or another control character.")
    return value
