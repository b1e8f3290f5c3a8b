"""One pass over a run's cases, a page at a time, that rules on each item and keeps only counts."""

import json
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from jurybox.suite.settled import PAIRWISE, scale_of
from jurybox_aggregator.rulings import Ruling, review_reason, rule
from jurybox_aggregator.tally import Kind, Outcome, Tally
from jurybox_aggregator.trials import Trial, Trials
from jurybox_core.digest import Digest
from jurybox_core.orders import Orders
from jurybox_core.sampling import priority
from jurybox_proto import item_pb2 as item
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_UNSCORED
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import CheckOutcomes
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.rows import Outline
from jurybox_runtime.store.statements import Values

NO_CONTEXT = "none"


class CastVote(NamedTuple):
    label: str | None
    cause: int | None


# A page's votes, by slot and rubric, then by judge.
PageVotes = dict[tuple[int, str], dict[str, CastVote]]


@dataclass
class Group:
    """One rubric in one locale."""

    trial: Trial
    tally: Tally = field(default_factory=Tally)
    tags: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    # Votes outside the calibration set that were asked for and not given, by judge and cause.
    unscored: Counter[tuple[str, int]] = field(default_factory=Counter)
    # Undecided items that a second try might decide.
    unavailable: int = 0
    # Each judge's votes on pairs outside the calibration set.
    orders: dict[str, Counter[Orders]] = field(default_factory=lambda: defaultdict(Counter))


class Census:
    def __init__(self, spec: RunSpec, trials: Trials, seed: str | None) -> None:
        self._suite = spec.suite
        self._trials = trials
        self._seed = None if spec.audit else seed
        self._veto_checks = {check.name for check in spec.suite.checks if check.veto}
        self.groups: dict[tuple[str, str], Group] = {}
        self.checks: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self.overall: Counter[str] = Counter()
        self.causes: Counter[int] = Counter()
        self.first_unanswered: int | None = None
        self.context_sources: Counter[str] = Counter()
        self.latencies = array("d")
        self.responses = Digest()
        self._scales = {rubric.name: scale_of(rubric) for rubric in spec.suite.rubrics}
        if spec.calibrate_only:  # with no cases, the labels say which rubrics and locales there are
            for name in sorted({(mark.rubric, mark.locale) for mark in trials.marks.values()}):
                self.groups[name] = Group(trials.of(*name))

    def add(self, outline: Outline, votes: PageVotes) -> list[Values]:
        """Count a case, and return its rows for the results table."""
        self._note_response(outline)
        rubrics = outline.rubrics_of(self._suite)
        marks = [self._trials.marks.get((outline.position, rubric.name)) for rubric in rubrics]
        # An audit's planted failures test the judges, but the application never said them.
        counted = [not (mark and mark.planted) for mark in marks]
        results, labelled = [], []
        for rubric, mark, counts in zip(rubrics, marks, counted, strict=True):
            ruling = self._rule(outline, rubric, mark, votes.get((outline.position, rubric.name), {}), counts)
            results.append(self._result(outline, rubric, mark, ruling))
            if counts:
                labelled.append((rubric, Outcome.of(self._scales[rubric.name], ruling.label)))
        if labelled or not rubrics:
            self._count_case(outline, labelled)
        return results or [self._result(outline, None, None, Ruling(_checks_only_status(outline)))]

    def _note_response(self, outline: Outline) -> None:
        self.responses.add(outline.item or "")
        if outline.latency_ms is not None:
            self.latencies.append(outline.latency_ms)
        if outline.item:
            self.context_sources[outline.context_source or NO_CONTEXT] += 1
        elif outline.cause:
            self.causes[outline.cause] += 1
            self.first_unanswered = (
                outline.position if self.first_unanswered is None else self.first_unanswered
            )

    def _rule(
        self, outline: Outline, rubric: Rubric, mark: Any, votes: dict[str, CastVote], counts: bool
    ) -> Ruling:
        name = rubric.name, outline.locale
        group = self.groups.get(name) or self.groups.setdefault(name, Group(self._trials.of(*name)))
        gate, scale = group.trial.gate, group.trial.scale
        ruling = rule(
            outline, rubric, gate, mark and mark.label, {judge: vote.label for judge, vote in votes.items()}
        )
        if rubric.mode == PAIRWISE:
            ruling = replace(ruling, conflict=self._note_orders(outline, group, mark))
        if not (mark and mark.truth):
            for judge, vote in votes.items():
                if vote.cause:
                    group.unscored[judge, vote.cause] += 1
        if not counts:
            return ruling
        kind = Kind(
            status=ruling.status,
            stopped=outline.stopped,
            outcome=Outcome.of(scale, ruling.label),
            verdict=Outcome.of(scale, ruling.verdict),
            random=Outcome.of(scale, mark.truth or mark.label) if mark and mark.random else None,
            disagreement=ruling.disagreement,
            conflict=ruling.conflict,
        )
        group.tally.add(kind, outline.conversation)
        for tag in outline.tags:
            group.tags[tag].add(kind, outline.conversation)
        if ruling.label is None and not outline.stopped:
            causes = [outline.cause, *(votes[judge].cause for judge in gate.panel if judge in votes)]
            group.unavailable += item.FAILURE_CAUSE_UNAVAILABLE in causes
        return ruling

    def _note_orders(self, outline: Outline, group: Group, mark: Any) -> bool:
        """Whether a seated judge had a conflict."""
        cast = self._trials.orders.at(outline.position, group.trial.rubric.name)
        if mark and mark.truth:
            group.trial.tags[mark.slot] = outline.tags
        else:
            for judge, both in cast.items():
                group.orders[judge][both] += 1
        return any(cast[judge].conflict for judge in group.trial.gate.panel if judge in cast)

    def _count_case(self, outline: Outline, labelled: list[tuple[Rubric, Outcome]]) -> None:
        outcomes = {each.name: each.status for each in CheckOutcomes.FromString(outline.checks).outcomes}
        # A response that has not been checked, or does not exist, is unscored by every check.
        statuses = {
            check.name: outcomes.get(check.name, CHECK_STATUS_UNSCORED) for check in self._suite.checks
        }
        for check, status in statuses.items():
            self.checks[check, outline.locale][status] += 1
        failed = [rubric for rubric, outcome in labelled if outcome is Outcome.FAILED]
        unsure = CHECK_STATUS_UNSCORED in statuses.values() or any(
            outcome is Outcome.UNDECIDED for _, outcome in labelled
        )
        overall = self.overall
        overall["cases"] += 1
        overall[
            "failed" if failed or outline.stopped else "undecided" if unsure or not outline.item else "passed"
        ] += 1
        overall["stopped"] += outline.stopped
        overall["unanswered"] += outline.item is None
        overall["vetoed"] += any(rubric.veto for rubric in failed) or any(
            statuses[check] == CHECK_STATUS_FAILED for check in self._veto_checks
        )

    def _result(self, outline: Outline, rubric: Rubric | None, mark: Any, ruling: Ruling) -> Values:
        awaits_label = rubric is not None and outline.open_to(rubric) and not (mark and mark.complete)
        return {
            "position": outline.position,
            "rubric": rubric.name if rubric else "",
            "locale": outline.locale,
            "status": ruling.status,
            "label": ruling.label,
            "disagreement": ruling.disagreement,
            "sampled": bool(mark and mark.sampled),
            "item": outline.item,
            "tags": json.dumps(outline.tags),
            "reason": rubric and review_reason(outline, rubric, self._scales[rubric.name], ruling),
            "priority": priority(self._seed, outline.position) if self._seed and awaits_label else None,
        }


def _checks_only_status(outline: Outline) -> item.ItemStatus.ValueType:
    if outline.stopped:
        return item.ITEM_STATUS_STOPPED
    return item.ITEM_STATUS_CHECKED if outline.item else item.ITEM_STATUS_UNSCORED
