"""The JURYBOX_* variables for those who operate an installation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jurybox_runtime.bus.options import NatsOptions
from jurybox_runtime.settings import Variables, port_number, read_variables

METRICS_PORT = 8472
MOST_REPLICAS = 5


@dataclass(frozen=True)
class Operations:
    metrics_port: int | None = None  # METRICS_PORT if it is free, or else any
    migrate: bool = True
    migrate_wait_seconds: float = 300
    drain_delay_seconds: float = 0
    drain_seconds: float = 130
    log_format: str = "text"
    log_level: str = "WARNING"
    trace_content: bool = False
    nats: NatsOptions = field(default_factory=NatsOptions)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Operations":
        nats = NatsOptions(**read_variables(environment, _NATS_VARIABLES, "JURYBOX_NATS_"))
        return cls(**read_variables(environment, _VARIABLES), nats=nats)


def _one_of(**meanings: Any) -> tuple[Callable[[str], Any], str]:
    *others, last = words = list(meanings)
    return lambda text: meanings[words[words.index(text.lower())]], f"{', '.join(others)} or {last}"


def _wait(text: str) -> float:
    if not 0 <= float(text) <= 3600:
        raise ValueError(text)
    return float(text)


_SWITCH = _one_of(true=True, false=False)
_WAIT = _wait, "a number of seconds from 0 to 3600"
_VARIABLES: Variables = {
    "metrics_port": (port_number, "a port number"),
    "migrate": _SWITCH,
    "migrate_wait_seconds": _WAIT,
    "drain_delay_seconds": _WAIT,
    "drain_seconds": _WAIT,
    "log_format": _one_of(text="text", json="json"),
    "log_level": _one_of(debug="DEBUG", info="INFO", warning="WARNING", error="ERROR"),
    "trace_content": _SWITCH,
}
_NATS_VARIABLES: Variables = {
    **dict.fromkeys(("ca", "cert", "key", "creds"), (Path, "a path")),
    "replicas": _one_of(**{str(count): count for count in range(1, MOST_REPLICAS + 1)}),
}
