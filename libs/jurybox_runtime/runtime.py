"""What a service is handed when it starts."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from jurybox.errors import UnavailableError
from jurybox_runtime.bus.base import Bus
from jurybox_runtime.calls.access import Access
from jurybox_runtime.store.database import Database
from jurybox_runtime.telemetry import Telemetry

SERVER = "server"


@dataclass(frozen=True)
class Runtime:
    database: Database
    bus: Bus
    access: Access
    telemetry: Telemetry
    # Whose work these services do: SERVER's, or one command's. A command can share a database with
    # a server and with other commands, and none may make calls with another's secrets.
    driver: str
    lease_seconds: float
    # Told when the database or the bus is out of reach. A server waits for them; a command gives up.
    on_outage: Callable[[UnavailableError], None]
    # How long a service that is stopping waits for its calls in flight. A command waits for them all.
    drain_seconds: float | None = None


class Service(Protocol):
    def start(self) -> Awaitable[None]: ...

    def stop(self) -> Awaitable[None]:
        """Take no more work, save the calls in flight, and hand the rest back."""
