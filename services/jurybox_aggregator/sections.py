"""The report's entries for rubrics, checks and cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from jurybox.suite.settled import MODES
from jurybox_aggregator.cards import MOST_TAGS, judge_cards
from jurybox_aggregator.census import Group
from jurybox_aggregator.explanations import withheld_reason
from jurybox_core.agreement import reviewer_agreement
from jurybox_core.gate import MIN_LABELS, labels_to_settle
from jurybox_proto import check_pb2, report_pb2
from jurybox_proto.suite_pb2 import Suite


def rubric_result(suite: Suite, locale: str, group: Group) -> report_pb2.RubricResult:
    trial, rubric = group.trial, group.trial.rubric
    jury = trial.jury_errors if trial.gate.panel else None
    rate, method = group.tally.pass_rate(jury, trial.fewest_random)
    agreement = reviewer_agreement(labels.values() for labels in trial.reviewers_labels)
    result = report_pb2.RubricResult(
        name=rubric.name,
        locale=locale,
        withheld=jury is None and not group.tally.all_identical,
        pass_rate=rate,
        method=method,
        raw_jury_rate=group.tally.raw_jury_rate(),
        counts=group.tally.counts(),
        judges=judge_cards(suite, group),
        calibration=_calibration(suite, locale, group),
        reviewer_agreement=report_pb2.ReviewerAgreement(**asdict(agreement)) if agreement else None,
        criteria=rubric.criteria,
        options=rubric.options,
        passing=rubric.passing,
        veto=rubric.veto,
        descriptions=rubric.descriptions,
        mode=rubric.mode or MODES[0],
        scope=rubric.scope,
    )
    for tag, tally in sorted(group.tags.items(), key=lambda entry: (-entry[1].total(), entry[0]))[:MOST_TAGS]:
        # A tag holds few of the sample's labels, and a handful says less than the jury's error rates do.
        rate, method = tally.pass_rate(jury, max(MIN_LABELS, trial.fewest_random))
        result.tags.add(tag=tag, pass_rate=rate, method=method, counts=tally.counts())
    if result.withheld:
        more = labels_to_settle(trial.scale, trial.truths, trial.gate) if rubric.judges else None
        result.withheld_reason = withheld_reason(trial, result, more)
        unfinished = not trial.truths or any(mark.look is None for mark in trial.tested)
        untested = rubric.judges and unfinished and result.calibration.sample_unlabelled
        if more or result.counts.cases:
            result.labels_needed = untested or more or result.counts.withheld
    return result


def _calibration(suite: Suite, locale: str, group: Group) -> report_pb2.Calibration:
    trial = group.trial
    passing, failing = trial.scale.passes_and_fails(trial.truths)
    here = [mark for mark in trial.marks if mark.locale == locale]
    return report_pb2.Calibration(
        labelled=len(trial.truths),
        passing=passing,
        failing=failing,
        not_applicable=len(trial.truths) - passing - failing,
        random=sum(bool(mark.random and mark.label) for mark in here),
        unresolved=sum(mark.seen and not mark.label for mark in trial.marks),
        set_aside=sum(mark.set_aside for mark in trial.marks),
        sample=sum(mark.sampled for mark in here),
        sample_unlabelled=sum(
            mark.sampled and not (mark.complete or (mark.label and not mark.seen)) for mark in here
        ),
        pooled=suite.pool_locales,
    )


def check_result(check: check_pb2.Check, locale: str, statuses: Counter[int]) -> report_pb2.CheckResult:
    passed, failed = statuses[check_pb2.CHECK_STATUS_PASSED], statuses[check_pb2.CHECK_STATUS_FAILED]
    return report_pb2.CheckResult(
        name=check.name,
        locale=locale,
        kind=check.kind,
        veto=check.veto,
        passed=passed,
        failed=failed,
        unscored=statuses[check_pb2.CHECK_STATUS_UNSCORED],
        not_applicable=statuses[check_pb2.CHECK_STATUS_NOT_APPLICABLE],
        pass_rate=passed / (passed + failed) if passed + failed else None,
    )


def cost(spent: Sequence[Any], latencies: Sequence[float], cases: int, seconds: float) -> report_pb2.Cost:
    result = report_pb2.Cost(seconds_per_case=seconds / cases if cases else 0)
    for row in sorted(spent, key=lambda row: (row.role != "target", row.name)):
        counts = {
            name: getattr(row, name)
            for name in ("role", "name", "calls", "cached", "input_tokens", "output_tokens")
        }
        result.spends.add(**counts, usd=None if row.unpriced else round(row.usd, 10))
    if all(spend.HasField("usd") for spend in result.spends):
        result.usd = sum(spend.usd for spend in result.spends)
        if cases:
            result.usd_per_case = result.usd / cases
    if latencies:
        result.median_latency_ms, result.p95_latency_ms = np.quantile(latencies, [0.5, 0.95]).tolist()
    return result
