"""What a drill compares, and how it fails."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# Generous, since it only has to tell a hang from a busy machine.
HANG_SECONDS = 400
# These differ between any two runs. A resumed run takes the votes that it has from the cache.
_VARYING = ("run_id", "revision", "start_time", "create_time", "cost", "latency_ms", "cached")


class DrillError(Exception):
    """A promise was broken, or the fault missed its moment."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise DrillError(otherwise)


def wait_for(what: str, condition: Callable[[], T]) -> T:
    deadline = time.monotonic() + HANG_SECONDS
    while not (result := condition()):
        require(time.monotonic() < deadline, f"Gave up waiting for {what}.")
        time.sleep(0.02)
    return result


@dataclass(frozen=True)
class Findings:
    """What a command wrote to --out."""

    report: dict[str, Any]
    items: list[dict[str, Any]]
    counted_calls: int

    @classmethod
    def read(cls, out: Path) -> "Findings":
        report = json.loads((out / "report.json").read_text())
        items = [_steady(json.loads(line)) for line in (out / "items.jsonl").read_text().splitlines()]
        return cls(_steady(report), items, sum(spend["calls"] for spend in report["cost"]["spends"]))

    def require_same_items(self, undisturbed: "Findings") -> None:
        require(len(self.items) == len(undisturbed.items), f"There are {len(self.items):,} items.")
        for item, expected in zip(self.items, undisturbed.items, strict=True):
            require(item == expected, f"An item differs: {item}. Undisturbed, it is {expected}.")

    def require_same(self, undisturbed: "Findings") -> None:
        self.require_same_items(undisturbed)
        for part in sorted({*self.report, *undisturbed.report}):
            found, expected = self.report.get(part), undisturbed.report.get(part)
            require(found == expected, f"The report's {part} differs: {found}. Undisturbed: {expected}.")


def _steady(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _VARYING}
