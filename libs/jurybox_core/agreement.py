"""How far a judge agrees with the reviewers, and the reviewers with each other.

SciPy and scikit-learn take a second to load, so they load only when something is measured.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from jurybox_core.scale import Scale

REMEMBERED = 128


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
        true_passes, false_fails, false_passes, true_fails = self._cases(growth)
        total = true_passes + false_fails + false_passes + true_fails
        if not total:
            return 1
        return float(_tail(true_passes - 1, total, true_passes + false_fails, true_passes + false_passes))

    def size(self, level: float) -> float:
        """The chance that shuffled votes would have a p-value of at most `level`."""
        true_passes, false_fails, false_passes, _ = cells = self._cases()
        passes = true_passes + false_fails
        p_values = _tail(np.arange(-1, passes + 1), sum(cells), passes, true_passes + false_passes)
        return float(np.max(p_values, where=p_values <= level, initial=0))

    def _cases(self, growth: float = 1) -> list[int]:
        cells = (self.true_passes, self.false_fails, self.false_passes, self.true_fails)
        return [round(cell * growth / self.overlap) for cell in cells]


def _tail(*arguments: Any) -> Any:
    from scipy.stats import hypergeom

    return hypergeom.sf(*arguments)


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
    kappa, confusion = _kappa_and_confusion(scale, human, judge)
    return Agreement(
        answered=len(answered),
        macro_f1=macro_f1(scale, human, judge),
        kappa=kappa,
        confusion=confusion.tolist(),
        table=PassFailTable.of(scale, human, judge),
    )


def macro_f1(scale: Scale, truths: Sequence[str], votes: Sequence[str | None]) -> float:
    """The mean F1 over the options that reviewers used. A missing vote counts as a miss."""
    return _macro_f1(scale, tuple(truths), tuple(votes))


# scikit-learn takes milliseconds over any input, and a page that follows the labelling asks again and again.
@lru_cache(maxsize=REMEMBERED)
def _macro_f1(scale: Scale, truths: tuple[str, ...], votes: tuple[str | None, ...]) -> float:
    from sklearn.metrics import f1_score

    human = _codes(scale, truths)
    score = f1_score(human, _codes(scale, votes), labels=np.unique(human), average="macro", zero_division=0)
    # Rounded, so that the order of a sum cannot decide a tie or a threshold.
    return round(float(score), 12)


@lru_cache(maxsize=REMEMBERED)
def _kappa_and_confusion(
    scale: Scale, human: tuple[str, ...], judge: tuple[str, ...]
) -> tuple[float | None, np.ndarray]:
    from sklearn.metrics import cohen_kappa_score, confusion_matrix

    codes = _codes(scale, human), _codes(scale, judge)
    kappa = float(cohen_kappa_score(*codes)) if len({*human, *judge}) > 1 else None
    return kappa, confusion_matrix(*codes, labels=range(len(scale.options)))


def _codes(scale: Scale, labels: Iterable[str | None]) -> np.ndarray:
    return np.array([-1 if label is None else scale.options.index(label) for label in labels])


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
