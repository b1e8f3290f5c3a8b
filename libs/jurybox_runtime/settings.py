"""The JURYBOX_* variables."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yarl import URL

from jurybox.errors import InputError

LOOPBACK = ("127.0.0.1", "::1", "localhost")

# For each name, how to read its text, and what to ask for if that fails.
Variables = Mapping[str, tuple[Callable[[str], Any], str]]


@dataclass(frozen=True)
class Credential:
    """An operator's secret: the variable that holds it, and the only address that it may be sent to."""

    env: str
    url: str
    # The only projects that may use it, if any are listed.
    projects: list[str] | None = None
    # For all projects and processes together.
    requests_per_minute: float | None = None

    def __post_init__(self) -> None:
        rate = self.requests_per_minute
        if not isinstance(self.projects, list | None) or not (rate is None or rate > 0):
            raise ValueError(self.env)


@dataclass(frozen=True)
class Settings:
    home: Path = Path(".jurybox")
    database_url: str = field(default="", repr=False)
    nats_url: str = field(default="", repr=False)
    server: str = ""
    token: str = field(default="", repr=False)
    project: str = ""
    server_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    host: str = "127.0.0.1"
    public_url: URL | None = None
    http_port: int = 8470
    grpc_port: int = 8471
    lease_seconds: float = 20
    allowed_hosts: tuple[str, ...] | None = None
    credentials: Mapping[str, Credential] = field(default_factory=dict)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Settings":
        return cls(**read_variables(environment, _VARIABLES))

    @property
    def pages_url(self) -> str:
        """Where a server with these settings has its pages."""
        return str(self.public_url or f"http://{LOOPBACK[0]}:{self.http_port}")


def read_variables(
    environment: Mapping[str, str], variables: Variables, prefix: str = "JURYBOX_"
) -> dict[str, Any]:
    """The values of those that are set."""
    values = {}
    for name, (convert, wanted) in variables.items():
        if text := environment.get(f"{prefix}{name.upper()}", "").strip():
            try:
                values[name] = convert(text)
            except (ValueError, TypeError, AttributeError):
                raise InputError(f"{prefix}{name.upper()} must be {wanted}.") from None
    return values


def port_number(text: str) -> int:
    return range(2**16).index(int(text))


def _origin(text: str) -> URL:
    url = URL(text)
    if url.scheme not in ("http", "https") or url.user or str(url.relative()) not in ("", "/"):
        raise ValueError(text)
    return URL(str(url.origin()))


def _seconds(text: str) -> float:
    if not 0.5 <= float(text) <= 3600:
        raise ValueError(text)
    return float(text)


def _hosts(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _credentials(text: str) -> dict[str, Credential]:
    return {name: Credential(**entry) for name, entry in json.loads(text).items()}


_VARIABLES: Variables = {
    "home": (lambda text: Path(text).expanduser(), "a folder"),
    "database_url": (str, "a URL"),
    "nats_url": (str, "a URL"),
    "server": (str, "a host and port"),
    "token": (str, "text"),
    "project": (str, "a project's name"),
    "server_ca": (Path, "a PEM file"),
    "tls_cert": (Path, "a PEM file"),
    "tls_key": (Path, "a PEM file"),
    "host": (str, "an address to listen on"),
    "public_url": (_origin, "an address with no path, like https://jurybox.example.com"),
    "http_port": (port_number, "a port number"),
    "grpc_port": (port_number, "a port number"),
    "lease_seconds": (_seconds, "a number of seconds from 0.5 to 3600"),
    "allowed_hosts": (_hosts, "host names, separated by commas"),
    "credentials": (_credentials, 'JSON like {"LLM_KEY": {"env": "VARIABLE", "url": "https://host/v1"}}'),
}
