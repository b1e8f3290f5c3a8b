"""Comparing two versions case by case: the exact sign test, and its correction for many comparisons."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache

from scipy.stats import binom

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Shift:
    """How a set of cases moved. `net` is the passes gained, less those lost, with each case weighing 1."""

    cases: int
    worse: int
    better: int
    net: float

    @property
    def p_worse(self) -> float:
        """McNemar's exact test, one-sided: the chance of so many worse cases if changes go either way."""
        return _at_least(self.worse, self.worse + self.better)

    @property
    def p_better(self) -> float:
        return _at_least(self.better, self.worse + self.better)

    @property
    def least_p(self) -> float:
        """What the test would give had every change been for the worse."""
        return 0.5 ** (self.worse + self.better)

    def __add__(self, other: "Shift") -> "Shift":
        return Shift(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


class Changes:
    """Counts changes. Repeats of a case are one case, which moved as their sum did."""

    def __init__(self) -> None:
        self._single: Counter[int] = Counter()
        self._sums: Counter[Hashable] = Counter()
        self._repeats: Counter[Hashable] = Counter()

    def add(self, change: int, repeat_of: Hashable | None = None) -> None:
        """`change` is -1, 0 or 1. `repeat_of` names the case, if the run asks it more than once."""
        if repeat_of is None:
            self._single[change] += 1
        else:
            self._sums[repeat_of] += change
            self._repeats[repeat_of] += 1

    def shift(self) -> Shift:
        means = [self._sums[case] / count for case, count in self._repeats.items()]
        return Shift(
            cases=self._single.total() + len(means),
            worse=self._single[-1] + sum(mean < 0 for mean in means),
            better=self._single[1] + sum(mean > 0 for mean in means),
            net=self._single[1] - self._single[-1] + sum(means),
        )


def significant_drops(shifts: Sequence[Shift], allowed: float = SIGNIFICANCE) -> list[bool]:
    """Holm's steps, each at Tarone's level. The chance of any false alarm among them is at most `allowed`."""
    standing = dict(enumerate(shifts))
    while True:
        level = tarone_level([shift.least_p for shift in standing.values()], allowed)
        left = {index: shift for index, shift in standing.items() if shift.p_worse > level}
        if len(left) == len(standing):
            return [index not in standing for index in range(len(shifts))]
        standing = left


def unspent(shifts: Sequence[Shift]) -> float:
    """What those tests leave of the 5%. Counts are whole numbers, so an exact test uses less than it may."""
    level = tarone_level([shift.least_p for shift in shifts])
    return SIGNIFICANCE - sum(_size(shift.worse + shift.better, level) for shift in shifts)


def tarone_level(least_ps: Sequence[float], allowed: float = SIGNIFICANCE) -> float:
    """Bonferroni's level, counting only the comparisons with enough changed cases to reach it.

    So a check that no response fails costs the rubrics none of their power.
    """
    share = 1
    while sum(least <= allowed / share for least in least_ps) > share:
        share += 1
    return allowed / share


@lru_cache(maxsize=4096)
def _size(changes: int, level: float) -> float:
    """The chance that the test raises a false alarm, given so many changes."""
    return _at_least(int(binom.isf(level, changes, 0.5)) + 1, changes) if changes else 0


@lru_cache(maxsize=4096)
def _at_least(count: int, changes: int) -> float:
    return float(binom.sf(count - 1, changes, 0.5))
