"""Counting a set of items, and estimating its pass rate."""

from collections import Counter
from dataclasses import astuple
from typing import NamedTuple

from jurybox_core.agreement import PassFailTable
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.rates import Rate, Stratum, can_correct, error_corrected_rate, stratified_rate
from jurybox_proto import item_pb2 as item
from jurybox_proto import report_pb2

_COUNTED_AS = {
    item.ITEM_STATUS_HUMAN: "human",
    item.ITEM_STATUS_JURY: "jury",
    item.ITEM_STATUS_SPLIT: "split",
    item.ITEM_STATUS_UNSCORED: "unscored",
    item.ITEM_STATUS_WITHHELD: "withheld",
}


class Kind(NamedTuple):
    """All that the figures need to know of an item."""

    status: item.ItemStatus.ValueType
    stopped: bool
    passed: bool | None
    jury_passed: bool | None
    random: bool
    disagreement: bool


class Tally(Counter[Kind]):
    def counts(self) -> report_pb2.Counts:
        counts: Counter[str] = Counter()
        for kind, count in self.items():
            names = ["stopped"]
            if not kind.stopped:
                names = [
                    _COUNTED_AS[kind.status],
                    {True: "passed", False: "failed", None: "undecided"}[kind.passed],
                ]
            counts.update(dict.fromkeys(["cases", *names, *["disagreements"] * kind.disagreement], count))
        return report_pb2.Counts(**counts)

    def raw_jury_rate(self) -> float | None:
        passed, failed, _ = self._strata(seated=True)
        return passed.rows / (passed.rows + failed.rows) if passed.rows + failed.rows else None

    def pass_rate(
        self, jury: PassFailTable | None, fewest_random: int = 1
    ) -> tuple[report_pb2.Rate | None, str]:
        """The rate and its method. `jury` is None when the rubric is withheld."""
        strata = self._strata(seated=jury is not None)
        rows, unlabelled = sum(each.rows for each in strata), sum(each.unlabelled for each in strata)
        has_sample = sum(each.random for each in strata) >= fewest_random
        judged = strata[0].rows + strata[1].rows
        if not rows:
            return None, ""
        if jury is not None and unlabelled and has_sample:
            return _message(stratified_rate(strata)), "stratified"
        if jury is not None and unlabelled and judged and can_correct(jury):
            return _message(error_corrected_rate(*strata, jury)), "error_rates"
        if has_sample or not too_many_undecided(unlabelled, rows):
            return _message(stratified_rate(strata)), "labels"
        return None, ""

    def _strata(self, *, seated: bool) -> tuple[Stratum, Stratum, Stratum]:
        """By the jury's verdict: pass, fail, none. With no jury, the answered rows are all alike."""
        strata = {True: Stratum(), False: Stratum(), None: Stratum()}
        for kind, count in self.items():
            if kind.stopped:
                continue
            stratum = strata[kind.jury_passed if seated or kind.status == item.ITEM_STATUS_UNSCORED else True]
            stratum.rows += count
            if kind.status == item.ITEM_STATUS_HUMAN:
                name = f"{'random' if kind.random else 'other'}_{'passes' if kind.passed else 'fails'}"
                setattr(stratum, name, getattr(stratum, name) + count)
        return strata[True], strata[False], strata[None]


def _message(rate: Rate) -> report_pb2.Rate:
    value, low, high = astuple(rate)
    return report_pb2.Rate(value=value, low=low, high=high)
