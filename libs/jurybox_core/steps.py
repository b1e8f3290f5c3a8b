"""Keeping the gate's 5% while labels arrive in steps, with a look at each judge after each step."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jurybox_core.agreement import PassFailTable

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Looks:
    """What the looks at one judge have come to."""

    beat_chance: bool
    # The p-value that the last look asked for, and what the next will.
    level: float
    next_level: float


def take_looks(tables: Iterable[PassFailTable]) -> Looks:
    """Test a judge's growing record, so that the chances of a lucky pass add up to at most 5%.

    The first look is Fisher's test at the whole 5%. Counts are whole numbers, so an exact test uses
    up less than it is allowed. The second look is allowed half of what is left, the third a third,
    and so on.
    """
    left = level = SIGNIFICANCE
    taken = 0
    for taken, table in enumerate(tables, 1):
        level = left / taken
        if round(table.p_value(), 12) <= level:
            return Looks(True, level, SIGNIFICANCE)
        left -= table.size(level)
    return Looks(False, level, left / (taken + 1))


def look_numbers(times: Sequence[float], closings: Iterable[float]) -> list[int | None]:
    """For labels given at those times, the first step to close with each one in. None until one has."""
    ends = sorted(set(closings))
    return [number if (number := bisect_left(ends, time)) < len(ends) else None for time in times]
