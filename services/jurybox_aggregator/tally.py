"""Counting a set of items, and estimating its pass rate."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from typing import NamedTuple

from jurybox_core.agreement import PassFailTable
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.rates import (
    Overlap,
    Rate,
    Stratum,
    can_correct,
    design_effect,
    error_corrected_rate,
    stratified_rate,
)
from jurybox_core.scale import Scale
from jurybox_proto import item_pb2 as item
from jurybox_proto import report_pb2

_COUNTED_AS = {
    item.ITEM_STATUS_HUMAN: "human",
    item.ITEM_STATUS_JURY: "jury",
    item.ITEM_STATUS_SPLIT: "split",
    item.ITEM_STATUS_UNSCORED: "unscored",
    item.ITEM_STATUS_WITHHELD: "withheld",
    item.ITEM_STATUS_IDENTICAL: None,
}


class Outcome(StrEnum):
    """What a label comes to. The values are the fields of the report's counts."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_APPLICABLE = "not_applicable"
    UNDECIDED = "undecided"

    @classmethod
    def of(cls, scale: Scale, label: str | None) -> "Outcome":
        if label is None:
            return cls.UNDECIDED
        if label == scale.exempt:
            return cls.NOT_APPLICABLE
        return cls.PASSED if scale.passes(label) else cls.FAILED


class Kind(NamedTuple):
    """All that the figures need to know of an item."""

    status: item.ItemStatus.ValueType
    stopped: bool
    outcome: Outcome
    verdict: Outcome
    # What the label that it got for being drawn at random came to, before any override.
    random: Outcome | None
    disagreement: bool
    conflict: bool = False


class Tally(Counter[Kind]):
    def __init__(self, kinds: Iterable[Kind] = ()) -> None:
        super().__init__(kinds)
        # For each conversation, its rows that count in the rate, and those of them with a random label.
        self._turns: Counter[str] = Counter()
        self._random_turns: Counter[str] = Counter()

    def add(self, kind: Kind, conversation: str | None) -> None:
        self[kind] += 1
        exempt = kind.status == item.ITEM_STATUS_HUMAN and kind.outcome is Outcome.NOT_APPLICABLE
        if conversation and not (kind.stopped or exempt or kind.status == item.ITEM_STATUS_IDENTICAL):
            self._turns[conversation] += 1
            if kind.random in (Outcome.PASSED, Outcome.FAILED):
                self._random_turns[conversation] += 1

    def counts(self) -> report_pb2.Counts:
        counts: Counter[str] = Counter()
        for kind, count in self.items():
            names = ["stopped"] if kind.stopped else [_COUNTED_AS[kind.status], kind.outcome.value]
            names += ["disagreements"] * kind.disagreement + ["conflicts"] * kind.conflict
            counts.update(dict.fromkeys(["cases", *filter(None, names)], count))
        return report_pb2.Counts(**counts)

    @property
    def all_identical(self) -> bool:
        """Whether no jury is needed, since the only pairs to judge have the same response twice."""
        statuses = {kind.status for kind in self} - {item.ITEM_STATUS_STOPPED, item.ITEM_STATUS_UNSCORED}
        return statuses == {item.ITEM_STATUS_IDENTICAL}

    def raw_jury_rate(self) -> float | None:
        passed, failed = (
            sum(count for kind, count in self.items() if kind.verdict is verdict and not kind.stopped)
            for verdict in (Outcome.PASSED, Outcome.FAILED)
        )
        return passed / (passed + failed) if passed + failed else None

    def pass_rate(
        self, jury: PassFailTable | None, fewest_random: int = 1
    ) -> tuple[report_pb2.Rate | None, str]:
        """The rate and its method. `jury` is None when the rubric is withheld."""
        strata = passed, failed, undecided, exempt = self._strata(seated=jury is not None)
        rows = sum(each.rows for each in strata)
        unlabelled = sum(each.unlabelled for each in strata)
        random = sum(each.random for each in strata)
        has_sample = random >= fewest_random
        overlap = Overlap(
            design_effect(rows, self._turns.values()), design_effect(random, self._random_turns.values())
        )
        if not rows:
            return None, ""
        if jury is not None and unlabelled and has_sample:
            return _estimate(stratified_rate(strata, overlap), "stratified")
        if jury is not None and unlabelled and passed.rows + failed.rows and can_correct(jury):
            rate = error_corrected_rate(passed, failed, undecided, jury, exempt, overlap)
            return _estimate(rate, "error_rates")
        if has_sample or not too_many_undecided(unlabelled, rows):
            return _estimate(stratified_rate(strata, overlap), "labels")
        return None, ""

    def _strata(self, *, seated: bool) -> tuple[Stratum, Stratum, Stratum, Stratum]:
        """By the jury's verdict: pass, fail, none, not applicable. With no jury, answered rows are alike."""
        passed, failed, undecided, exempt = strata = Stratum(), Stratum(), Stratum(), Stratum(exempt=True)
        if seated:
            passed.presumed, failed.presumed = 1, 0
        by_verdict = {
            Outcome.PASSED: passed,
            Outcome.FAILED: failed,
            Outcome.UNDECIDED: undecided,
            Outcome.NOT_APPLICABLE: exempt,
        }
        for kind, count in self.items():
            if kind.stopped or kind.status == item.ITEM_STATUS_IDENTICAL:
                continue
            stratum = (
                by_verdict[kind.verdict] if seated or kind.status == item.ITEM_STATUS_UNSCORED else passed
            )
            _count_in(stratum, kind, count)
        return strata


def _count_in(stratum: Stratum, kind: Kind, count: int) -> None:
    by_reviewers, passes = kind.status == item.ITEM_STATUS_HUMAN, kind.outcome is Outcome.PASSED
    if by_reviewers and kind.outcome is Outcome.NOT_APPLICABLE:
        stratum.random_exempt += count * (kind.random is Outcome.NOT_APPLICABLE)
        return
    stratum.rows += count
    if kind.random in (Outcome.PASSED, Outcome.FAILED):
        # An override was given because of a vote, so it speaks for its own row and no other.
        drawn_passes = kind.random is Outcome.PASSED
        stratum.random_passes += count * drawn_passes
        stratum.random_fails += count * (not drawn_passes)
        stratum.overruled += count * (passes - drawn_passes)
    elif by_reviewers:
        stratum.other_passes += count * passes
        stratum.other_fails += count * (not passes)


def _estimate(rate: Rate | None, method: str) -> tuple[report_pb2.Rate | None, str]:
    return (report_pb2.Rate(**asdict(rate)), method) if rate else (None, "")
