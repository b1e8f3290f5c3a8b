"""The smallest real drop that a set of cases and a jury would catch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.stats import binom

from jurybox_core.agreement import PassFailTable
from jurybox_core.paired import Shift
from jurybox_core.rates import JEFFREYS

POWER = 0.8
STEPS = 1000
SET_SIZES = (*range(10, 200, 10), *range(200, 1001, 50))


@dataclass(frozen=True)
class Sight:
    """The chances that a case which really got worse is seen as worse, and as better."""

    worse: float = 1
    better: float = 0

    @classmethod
    def of_jury(cls, errors: PassFailTable) -> "Sight":
        """It must pass the old response and fail the new one. A few labels never show it to be perfect."""
        passes = (errors.true_passes + JEFFREYS) / (errors.passes + 2 * JEFFREYS)
        fails = (errors.true_fails + JEFFREYS) / (errors.fails + 2 * JEFFREYS)
        return cls(passes * fails, (1 - passes) * (1 - fails))

    @classmethod
    def of_pair_jury(cls, winners: Sequence[bool | None], verdicts: Sequence[bool | None]) -> "Sight":
        """From the pairs in which reviewers saw a winner. A jury that calls one a tie has missed it."""
        seen = [(won, said) for won, said in zip(winners, verdicts, strict=True) if won is not None]
        right, wrong = (sum(said is (won is agree) for won, said in seen) for agree in (True, False))
        return cls(right / (len(seen) + JEFFREYS), wrong / (len(seen) + JEFFREYS))

    def with_reviewers(self, share: float) -> "Sight":
        """Where reviewers decided that share of the cases."""
        return Sight(share + (1 - share) * self.worse, (1 - share) * self.better)

    @property
    def strength(self) -> float:
        """The share of a real change that shows."""
        return self.worse - self.better


def detectable_drop(shift: Shift, sight: Sight, level: float) -> float | None:
    """The least share of cases that must turn from pass to fail, for reviewers, to be caught 80% of the time.

    The other cases go on changing at random as often as these did.
    """
    return _detectable(shift.cases, _noise(shift), sight, level) if shift.cases else None


def cases_needed(drop: float, shift: Shift, sight: Sight, level: float) -> int | None:
    """About how many cases like these would catch that drop. None if no set of a likely size would."""
    if not shift.cases or sight.strength <= 0:
        return None
    return next((size for size in SET_SIZES if _caught(drop, size, _noise(shift), sight, level)), None)


def _noise(shift: Shift) -> float:
    """The share of cases that change each way at random.

    A real shift is not noise, so it is at most the rarer direction's count plus its standard error.
    """
    fewer = min(shift.worse, shift.better)
    return min((shift.worse + shift.better) / 2, fewer + math.sqrt(fewer)) / shift.cases


@lru_cache(maxsize=4096)
def _detectable(cases: int, noise: float, sight: Sight, level: float) -> float | None:
    if sight.strength <= 0 or not _caught(1, cases, noise, sight, level):
        return None
    missed, enough = 0, STEPS
    while enough - missed > 1:
        middle = (missed + enough) // 2
        caught = _caught(middle / STEPS, cases, noise, sight, level)
        missed, enough = (missed, middle) if caught else (middle, enough)
    return enough / STEPS


def _caught(drop: float, cases: int, noise: float, sight: Sight, level: float) -> bool:
    worse, better = ((1 - drop) * noise + drop * seen for seen in (sight.worse, sight.better))
    return _power(cases, worse, better, level) >= POWER


def _power(cases: int, worse: float, better: float, level: float) -> float:
    """The exact power of the sign test, summed over how many cases change."""
    changing = min(worse + better, 1)
    mean, reach = cases * changing, 5 * math.sqrt(cases * changing) + 5
    changes = np.arange(max(1, int(mean - reach)), min(cases, int(mean + reach)) + 1)
    most_by_chance = binom.isf(level, changes, 0.5)
    significant = binom.sf(most_by_chance, changes, worse / (worse + better))
    return float(binom.pmf(changes, cases, changing) @ significant)
