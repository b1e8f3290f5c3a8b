"""What all drills share."""

from dataclasses import dataclass
from pathlib import Path

from drills.stand_in import StandIn
from drills.suites import concurrency_for

MAIN, SIDE = "main", "side"
SIDE_CASES = 10


@dataclass(frozen=True)
class Scene:
    stand_in: StandIn
    cases: int
    seed: int
    lease_seconds: float
    suite: Path
    # A small suite, for the labels, the generated cases and the releases.
    side: Path

    @property
    def concurrency(self) -> int:
        return concurrency_for(self.cases)
