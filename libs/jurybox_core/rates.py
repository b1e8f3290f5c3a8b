"""The share of responses that reviewers would pass, with a 95% interval.

Each estimate has the same two steps. The first draws how many of this run's responses would pass,
allowing for those that no reviewer saw. The second treats the run's cases as a sample of cases
like them, so that ten labelled passes are not reported as a certain 100%.

Where a rubric may not apply, the share is of the responses that it applies to, so the first step
also draws how many of those there are.

Rows that are turns of one conversation are taken to rise and fall together, so each conversation gives
the evidence of one case, however many rows it has.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from jurybox_core.agreement import PassFailTable

DRAWS = 10_000
JEFFREYS = 0.5
STEADY_SAMPLE = 20


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float


class Overlap(NamedTuple):
    """How many rows, and how many random labels, give the evidence of one case."""

    rows: float = 1
    labels: float = 1


INDEPENDENT = Overlap()


def design_effect(rows: int, conversations: Collection[int]) -> float:
    """Kish's, for turns that agree fully. `conversations` has their sizes. Other rows stand alone."""
    return 1 + sum(size * (size - 1) for size in conversations) / rows if rows else 1


@dataclass
class Stratum:
    """The rows that share a jury verdict, and what reviewers said of some of them.

    Only random labels speak for the unlabelled rows. Other labels decide their own rows, and so
    only bound how many can pass. Rows that reviewers found not applicable are not among `rows`.
    """

    rows: int = 0
    random_passes: int = 0
    random_fails: int = 0
    other_passes: int = 0
    other_fails: int = 0
    # Random labels that say "not applicable".
    random_exempt: int = 0
    # Whether the jury's verdict is "not applicable".
    exempt: bool = False
    # The share that is taken to pass while no random label says. It does not narrow the interval.
    presumed: float = 0.5
    # Passes gained, less passes lost, where a reviewer later overruled a random label.
    overruled: int = 0

    @property
    def random(self) -> int:
        return self.random_passes + self.random_fails

    @property
    def unlabelled(self) -> int:
        return self.rows - self.random - self.other_passes - self.other_fails

    @property
    def known_passes(self) -> int:
        return self.random_passes + self.overruled + self.other_passes


@dataclass(frozen=True)
class _Count:
    """A number of rows: the best guess, and draws that carry its uncertainty."""

    best: float
    draws: np.ndarray | int

    @classmethod
    def exactly(cls, rows: int) -> "_Count":
        return cls(rows, rows)

    def __add__(self, other: "_Count") -> "_Count":
        return _Count(self.best + other.best, self.draws + other.draws)

    def within(self, least: int, spare: "_Count") -> "_Count":
        best = min(max(self.best, least), least + spare.best)
        return _Count(best, np.clip(self.draws, least, least + spare.draws))


class _Part(NamedTuple):
    """Of some rows, how many the rubric applies to, and how many of those pass."""

    rows: _Count
    passes: _Count


def stratified_rate(strata: Sequence[Stratum], overlap: Overlap = INDEPENDENT) -> Rate | None:
    """Each stratum's pass rate has a Beta posterior from its own random labels.

    None when the rubric seems to apply to no row.
    """
    generator = np.random.default_rng(0)
    return _rate([_from_random_labels(stratum, overlap, generator) for stratum in strata], overlap, generator)


def error_corrected_rate(
    passed: Stratum,
    failed: Stratum,
    undecided: Stratum,
    jury: PassFailTable,
    exempt: Stratum | None = None,
    overlap: Overlap = INDEPENDENT,
) -> Rate | None:
    """The Rogan-Gladen correction, for a run with too few random labels of its own.

    It assumes that the jury errs on this run's passes and failures as often as it did on the
    calibration set's, and draws both error rates from their Beta posteriors. Where no reviewer
    looked, it takes the jury's word on which rows are `exempt`.
    """
    generator = np.random.default_rng(0)
    parts = [_from_random_labels(undecided, overlap, generator)]
    if decided := passed.rows + failed.rows:
        unlabelled = _Count.exactly(passed.unlabelled + failed.unlabelled)
        passes = _from_error_rates(passed.rows, decided, jury, overlap, generator)
        parts.append(
            _Part(
                _Count.exactly(decided), passes.within(passed.known_passes + failed.known_passes, unlabelled)
            )
        )
    if exempt:
        parts.append(
            _Part(_Count.exactly(exempt.rows - exempt.unlabelled), _Count.exactly(exempt.known_passes))
        )
    return _rate(parts, overlap, generator)


def fewest_random_labels(others: int) -> int:
    """With fewer than this, random labels do more good beside the `others`, in the jury's error rates."""
    return max(1, min(others, STEADY_SAMPLE))


def can_correct(jury: PassFailTable) -> bool:
    """Whether the jury passes passes more often than failures. If not, its verdicts say nothing."""
    return jury.true_passes * jury.fails > jury.false_passes * jury.passes


def _from_random_labels(stratum: Stratum, overlap: Overlap, generator: Generator) -> _Part:
    unlabelled = _applicable_unlabelled(stratum, generator)
    rest = unlabelled + _Count.exactly(stratum.other_passes + stratum.other_fails)
    passed, failed = stratum.random_passes / overlap.labels, stratum.random_fails / overlap.labels
    shares = generator.beta(passed + JEFFREYS, failed + JEFFREYS, DRAWS)
    cases = np.ceil(rest.draws / overlap.rows).astype(int)
    share = stratum.random_passes / stratum.random if stratum.random else stratum.presumed
    passes = _Count.exactly(stratum.random_passes + stratum.overruled) + _Count(
        rest.best * share, generator.binomial(cases, shares) * rest.draws / np.maximum(cases, 1)
    )
    return _Part(rest + _Count.exactly(stratum.random), passes.within(stratum.known_passes, unlabelled))


def _applicable_unlabelled(stratum: Stratum, generator: Generator) -> _Count:
    """All of them, unless the jury or a random label says otherwise. Then their share has a posterior."""
    if not (stratum.exempt or stratum.random_exempt):
        return _Count.exactly(stratum.unlabelled)
    shares = generator.beta(stratum.random + JEFFREYS, stratum.random_exempt + JEFFREYS, DRAWS)
    share = stratum.random / (stratum.random + stratum.random_exempt) if stratum.random else 0
    return _Count(stratum.unlabelled * share, generator.binomial(stratum.unlabelled, shares))


def _from_error_rates(
    jury_passes: int, rows: int, jury: PassFailTable, overlap: Overlap, generator: Generator
) -> _Count:
    raw = jury_passes / rows
    hit_rate, false_pass_rate = jury.true_passes / jury.passes, jury.false_passes / jury.fails
    share = min(max((raw - false_pass_rate) / (hit_rate - false_pass_rate), 0), 1)

    hits = generator.beta(jury.true_passes + JEFFREYS, jury.false_fails + JEFFREYS, DRAWS)
    false_passes = generator.beta(jury.false_passes + JEFFREYS, jury.true_fails + JEFFREYS, DRAWS)
    # Even at known error rates, which of these rows the jury got wrong is a matter of chance.
    variance = (share * hits * (1 - hits) + (1 - share) * false_passes * (1 - false_passes)) / rows
    raws = generator.normal(raw, np.sqrt(variance * overlap.rows))
    shares = (raws - false_passes) / np.maximum(hits - false_passes, 1e-9)
    return _Count(share * rows, np.clip(shares, 0, 1) * rows)


def _rate(parts: Sequence[_Part], overlap: Overlap, generator: Generator) -> Rate | None:
    rows = sum((part.rows for part in parts), _Count.exactly(0))
    passes = sum((part.passes for part in parts), _Count.exactly(0))
    if not rows.best:
        return None
    passed, failed = passes.draws / overlap.rows, (rows.draws - passes.draws) / overlap.rows
    shares = generator.beta(passed + JEFFREYS, failed + JEFFREYS)
    low, high = np.quantile(shares, [0.025, 0.975])
    value = passes.best / rows.best
    return Rate(value, min(float(low), value), max(float(high), value))
