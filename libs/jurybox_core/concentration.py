"""Whether a group of failing cases gathers in a slice more than chance explains."""

from collections.abc import Sequence
from dataclasses import dataclass

LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class Overlap:
    """Of `cases`, `in_slice` are in the slice, `in_group` are in the group, and `in_both` are in both."""

    cases: int
    in_slice: int
    in_group: int
    in_both: int


def concentrations(overlaps: Sequence[Overlap]) -> dict[int, float]:
    """The corrected p-value of each overlap that is too large for chance, by its index.

    Each has a one-sided Fisher's exact test. All that were tried must be given, since together they name a
    false concentration at most 5% of the time. The correction is Tarone's: Bonferroni's, leaving out tests
    that are too small ever to be significant.
    """
    from scipy.stats import hypergeom

    if not overlaps:
        return {}
    sizes = [[getattr(each, name) for each in overlaps] for name in ("cases", "in_slice", "in_group")]
    least = sorted(hypergeom.sf([min(each.in_slice, each.in_group) - 1 for each in overlaps], *sizes))
    tests = next(n for n in range(1, len(least) + 1) if n == len(least) or least[n] > LEVEL / n)
    found = hypergeom.sf([each.in_both - 1 for each in overlaps], *sizes)
    return {index: float(p * tests) for index, p in enumerate(found) if p * tests <= LEVEL}
