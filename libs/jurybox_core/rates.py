"""The share of responses that reviewers would pass, with a 95% interval.

Each estimate has the same two steps. The first draws how many of this run's responses would pass,
allowing for those that no reviewer saw. The second treats the run's cases as a sample of cases
like them, so that ten labelled passes are not reported as a certain 100%.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from jurybox_core.agreement import PassFailTable

DRAWS = 10_000
JEFFREYS = 0.5


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float


@dataclass
class Stratum:
    """The rows that share a jury verdict, and what reviewers said of some of them.

    Only random labels speak for the unlabelled rows. Other labels decide their own rows, and so
    only bound how many can pass.
    """

    rows: int = 0
    random_passes: int = 0
    random_fails: int = 0
    other_passes: int = 0
    other_fails: int = 0

    @property
    def random(self) -> int:
        return self.random_passes + self.random_fails

    @property
    def unlabelled(self) -> int:
        return self.rows - self.random - self.other_passes - self.other_fails

    @property
    def known_passes(self) -> int:
        return self.random_passes + self.other_passes


@dataclass(frozen=True)
class _Passes:
    """How many of some rows pass: the best guess, and draws that carry its uncertainty."""

    best: float
    draws: np.ndarray

    def within(self, strata: Sequence[Stratum]) -> "_Passes":
        least = sum(stratum.known_passes for stratum in strata)
        most = least + sum(stratum.unlabelled for stratum in strata)
        return _Passes(min(max(self.best, least), most), np.clip(self.draws, least, most))


def stratified_rate(strata: Sequence[Stratum]) -> Rate:
    """Each stratum's pass rate has a Beta posterior from its own random labels."""
    generator = np.random.default_rng(0)
    passes = [_from_random_labels(stratum, generator) for stratum in strata]
    return _rate(passes, sum(stratum.rows for stratum in strata), generator)


def error_corrected_rate(passed: Stratum, failed: Stratum, undecided: Stratum, jury: PassFailTable) -> Rate:
    """The Rogan-Gladen correction, for a run with no random labels of its own.

    It assumes that the jury errs on this run's passes and failures as often as it did on the
    calibration set's, and draws both error rates from their Beta posteriors.
    """
    generator = np.random.default_rng(0)
    passes = [_from_random_labels(undecided, generator)]
    if decided := passed.rows + failed.rows:
        passes.append(_from_error_rates(passed.rows, decided, jury, generator).within([passed, failed]))
    return _rate(passes, decided + undecided.rows, generator)


def can_correct(jury: PassFailTable) -> bool:
    """Whether the jury passes passes more often than failures. If not, its verdicts say nothing."""
    return jury.true_passes * jury.fails > jury.false_passes * jury.passes


def _from_random_labels(stratum: Stratum, generator: Generator) -> _Passes:
    rest = stratum.rows - stratum.random
    shares = generator.beta(stratum.random_passes + JEFFREYS, stratum.random_fails + JEFFREYS, DRAWS)
    share = stratum.random_passes / stratum.random if stratum.random else 0.5
    draws = stratum.random_passes + generator.binomial(rest, shares)
    return _Passes(stratum.random_passes + rest * share, draws).within([stratum])


def _from_error_rates(jury_passes: int, rows: int, jury: PassFailTable, generator: Generator) -> _Passes:
    raw = jury_passes / rows
    hit_rate, false_pass_rate = jury.true_passes / jury.passes, jury.false_passes / jury.fails
    share = min(max((raw - false_pass_rate) / (hit_rate - false_pass_rate), 0), 1)

    hits = generator.beta(jury.true_passes + JEFFREYS, jury.false_fails + JEFFREYS, DRAWS)
    false_passes = generator.beta(jury.false_passes + JEFFREYS, jury.true_fails + JEFFREYS, DRAWS)
    # Even at known error rates, which of these rows the jury got wrong is a matter of chance.
    variance = (share * hits * (1 - hits) + (1 - share) * false_passes * (1 - false_passes)) / rows
    raws = generator.normal(raw, np.sqrt(variance))
    shares = (raws - false_passes) / np.maximum(hits - false_passes, 1e-9)
    return _Passes(share * rows, np.clip(shares, 0, 1) * rows)


def _rate(parts: Sequence[_Passes], rows: int, generator: Generator) -> Rate:
    passes = np.sum([part.draws for part in parts], axis=0)
    shares = generator.beta(passes + JEFFREYS, rows - passes + JEFFREYS)
    low, high = np.quantile(shares, [0.025, 0.975])
    value = sum(part.best for part in parts) / rows
    return Rate(value, min(float(low), value), max(float(high), value))
