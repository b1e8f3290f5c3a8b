"""How far a judge agrees with the reviewers, and the reviewers with each other.

Every run needs these, and scikit-learn and SciPy's distributions take longer to load than a small run does to
finish. So they are worked out from the counts, and the tests hold them to those libraries' results.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from jurybox_core.scale import Scale


@dataclass(frozen=True)
class PassFailTable:
    """A rater's votes against the reviewers' labels, with the options folded into pass and fail.

    An item that either side found not applicable is in no cell.
    """

    true_passes: int = 0
    false_fails: int = 0
    false_passes: int = 0
    true_fails: int = 0
    # How many labels give the evidence of one case, where some are turns of one conversation.
    overlap: float = 1

    @classmethod
    def of(cls, scale: Scale, truths: Iterable[str], votes: Iterable[str | None]) -> "PassFailTable":
        cells = Counter(
            (scale.outcome(truth), scale.outcome(vote)) for truth, vote in zip(truths, votes, strict=True)
        )
        return cls(cells[True, True], cells[True, False], cells[False, True], cells[False, False])

    @property
    def passes(self) -> int:
        return self.true_passes + self.false_fails

    @property
    def fails(self) -> int:
        return self.false_passes + self.true_fails

    def p_value(self, growth: float = 1) -> float:
        """Fisher's one-sided exact test: the chance of agreeing this well with the votes shuffled.

        `growth` asks what the test would say of that many times the labels, in the same proportions.
        """
        cells = self._cases(growth)
        return _shuffled_tails(*cells)[cells[0]]

    def size(self, level: float) -> float:
        """The chance that shuffled votes would have a p-value of at most `level`."""
        p_values = _shuffled_tails(*self._cases()).values()
        return max((p_value for p_value in p_values if round(p_value, 12) <= level), default=0)

    def _cases(self, growth: float = 1) -> list[int]:
        cells = (self.true_passes, self.false_fails, self.false_passes, self.true_fails)
        return [round(cell * growth / self.overlap) for cell in cells]


def _shuffled_tails(
    true_passes: int, false_fails: int, false_passes: int, true_fails: int
) -> dict[int, float]:
    """For each number of true passes that a shuffle could give, the chance of at least that many."""
    passes, votes = true_passes + false_fails, true_passes + false_passes
    fewest, most = max(0, true_passes - true_fails), min(passes, votes)
    counts = np.arange(fewest, most, dtype=float)
    # The hypergeometric law, from each chance's ratio to the one before.
    ratios = (passes - counts) * (votes - counts) / ((counts + 1) * (true_fails - true_passes + counts + 1))
    logs = np.concatenate([[0], np.log(ratios).cumsum()])
    tails = np.exp(logs - logs.max())[::-1].cumsum()[::-1]
    return dict(enumerate((tails / tails[0]).tolist(), fewest))


@dataclass(frozen=True)
class Agreement:
    """One judge against the reviewers, over the items that it answered."""

    answered: int
    macro_f1: float
    kappa: float | None
    confusion: list[list[int]]
    table: PassFailTable


def agreement(scale: Scale, truths: Sequence[str], votes: Sequence[str | None]) -> Agreement | None:
    """None when the judge answered nothing. Kappa is undefined when both sides only ever say one thing."""
    answered = [(truth, vote) for truth, vote in zip(truths, votes, strict=True) if vote is not None]
    if not answered:
        return None
    human, judge = zip(*answered, strict=True)
    confusion = _confusion(scale, human, judge)[:, :-1]
    total, by_chance = len(answered), int(confusion.sum(axis=0) @ confusion.sum(axis=1))
    alike = total * int(confusion.trace())
    return Agreement(
        answered=total,
        macro_f1=_macro_f1(confusion),
        kappa=(alike - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None,
        confusion=confusion.tolist(),
        table=PassFailTable.of(scale, human, judge),
    )


def macro_f1(scale: Scale, truths: Sequence[str], votes: Sequence[str | None]) -> float:
    """The mean F1 over the options that reviewers used. A missing vote counts as a miss."""
    return _macro_f1(_confusion(scale, truths, votes))


def _macro_f1(confusion: np.ndarray) -> float:
    labelled, voted = confusion.sum(axis=1), confusion.sum(axis=0)[: len(confusion)]
    used = labelled > 0
    # Rounded, so that the order of a sum cannot decide a tie or a threshold.
    return round(float(np.mean(2 * confusion.diagonal()[used] / (labelled + voted)[used])), 12)


def _confusion(scale: Scale, truths: Iterable[str], votes: Iterable[str | None]) -> np.ndarray:
    """A row for each label, and a column for each vote. The last column is for no vote."""
    cells = Counter(zip(truths, votes, strict=True))
    return np.array([[cells[truth, vote] for vote in (*scale.options, None)] for truth in scale.options])


@dataclass(frozen=True)
class ReviewerAgreement:
    items: int
    share: float
    alpha: float | None


def reviewer_agreement(labels_by_item: Iterable[Collection[str]]) -> ReviewerAgreement | None:
    """Krippendorff's alpha for nominal labels, which allows each item its own number of reviewers.

    Each label is compared with every other on its item, weighted so that each label counts once.
    """
    items = [Counter(labels) for labels in labels_by_item if len(labels) > 1]
    if not items:
        return None
    totals: Counter[str] = Counter()
    for item in items:
        totals.update(item)
    count = totals.total()
    observed = sum(_pairs_alike(item) / (item.total() - 1) for item in items) / count
    by_chance = _pairs_alike(totals) / (count * (count - 1))
    alpha = (observed - by_chance) / (1 - by_chance) if len(totals) > 1 else None
    return ReviewerAgreement(len(items), observed, alpha)


def _pairs_alike(labels: Counter[str]) -> int:
    return sum(count * (count - 1) for count in labels.values())
