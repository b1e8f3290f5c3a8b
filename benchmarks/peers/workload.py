"""What both peers' scripts share: the work, read from the suite that Jurybox runs, and its outcome."""

import gc
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEFAULT_CONCURRENCY = 16
TARGET = "bot"
# Enough that no call is given up while an endpoint that limits its rate keeps refusing it.
RETRIES = 1000


@dataclass(frozen=True)
class Seat:
    """One judge on one rubric."""

    name: str
    criteria: str
    judge: str


@dataclass(frozen=True)
class Workload:
    models: dict[str, dict[str, Any]]
    seats: list[Seat]
    cases: list[dict[str, Any]]

    @property
    def calls_in_flight(self) -> int:
        return sum(entry.get("concurrency", DEFAULT_CONCURRENCY) for entry in self.models.values())


def read_workload(folder: Path) -> Workload:
    suite = json.loads((folder / "suite.yaml").read_bytes())
    seats = [
        Seat(f"{rubric['name']}-{judge}", rubric["criteria"], judge)
        for rubric in suite["rubrics"]
        for judge in rubric["judges"]
    ]
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
    return Workload(suite["models"], seats, cases)


def collect_garbage_less_often() -> None:
    """A higher threshold saves little more CPU, and makes a peer's memory several times larger."""
    gc.freeze()
    gc.set_threshold(10_000)


def print_outcome(cases: int, verdicts: int, failing: int) -> None:
    print(json.dumps({"cases": cases, "verdicts": verdicts, "failing": failing}))
