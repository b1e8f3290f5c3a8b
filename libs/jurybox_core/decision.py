"""Ship, block or review. A release ships only when there is no reason of any kind against it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from jurybox_core.comparisons import Comparison, Trend, compare
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.measures import Measure
from jurybox_core.paired import SIGNIFICANCE
from jurybox_core.policy import (
    CHECK,
    LARGEST_UNSEEN_DROP,
    PAIRS,
    Decision,
    Policy,
    Reason,
    Rule,
    Subject,
    minimum_reasons,
    points,
    short_of,
)
from jurybox_core.vetoes import Veto

BLOCK, REVIEW = Decision.BLOCK, Decision.REVIEW
# The win rate of a candidate that ties on every case.
LEVEL = 0.5


@dataclass(frozen=True)
class Evidence:
    measures: Sequence[Measure]
    # How many rows of each veto, over all locales, came to what.
    vetoes: Mapping[tuple[Subject, Veto], int] = field(default_factory=dict)
    usd_per_case: float | None = None
    p95_latency_ms: float | None = None
    # Why the runs did not do all their work, if they didn't.
    interruption: str = ""


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    reasons: list[Reason]
    comparisons: list[Comparison]
    # The largest of the comparisons'. None if one of them could catch no drop at all.
    detectable_drop: float | None


def decide(evidence: Evidence, policy: Policy) -> Verdict:
    measures = evidence.measures
    comparisons = compare(measures, policy)
    plain = [each for each in comparisons if not (each.with_stopped or each.members)]
    pools = [each for each in comparisons if each.members and policy.pool_locales]
    pooled = {subject for each in pools for subject in each.members}
    sets = [*pools, *(each for each in plain if each.measure.subject not in pooled)]
    drops = [each.detectable_drop for each in sets]
    detectable = None if None in drops else max(filter(None, drops), default=None)
    if evidence.interruption:
        return Verdict(REVIEW, [Reason(REVIEW, "unfinished", evidence.interruption)], comparisons, detectable)
    undecided = dict(_undecided(measures))
    trusted = [each for each in plain if each.measure.subject[:2] not in undecided]
    rates = {each.measure.subject: each.measure.rate for each in trusted}
    reasons = [
        *_vetoes(evidence.vetoes, policy),
        *_drops(comparisons),
        *minimum_reasons(policy, rates),
        *(reason for rule in policy.rules for reason in _gains(rule, trusted)),
        *_limits(evidence, policy),
        *undecided.values(),
        *_discredited(measures),
        *_unseen([each for each in sets if each.measure.subject[:2] not in undecided], policy),
        *_unmeasured(policy, measures),
    ]
    reasons = sorted(dict.fromkeys(reasons), key=lambda reason: reason.effect is not BLOCK)
    return Verdict(reasons[0].effect if reasons else Decision.SHIP, reasons, comparisons, detectable)


def _vetoes(counts: Mapping[tuple[Subject, Veto], int], policy: Policy) -> Iterator[Reason]:
    for (subject, veto), count in counts.items():
        cases = f"{count:,} case{'s' * (count != 1)}"
        if veto is Veto.NEW:
            confirmed = "" if subject.kind == CHECK else ", as reviewers confirmed"
            yield Reason(BLOCK, "veto", f"Veto: the candidate newly fails {subject} on {cases}{confirmed}.")
        elif veto is Veto.UNCONFIRMED:
            text = f"Veto: the jury finds that the candidate newly fails {subject} on {cases}."
            if policy.jury_vetoes_block:
                yield Reason(BLOCK, "veto", text)
            else:
                yield Reason(REVIEW, "veto", f"{text} A person must rule on each.", needs_labels=True)
        elif veto is Veto.UNDECIDED:
            text = f"Veto: it is not decided whether the candidate newly fails {subject} on {cases}."
            if subject.kind == CHECK:
                yield Reason(REVIEW, "veto", f"{text} There was no response, or the check could not tell.")
            else:
                cure = "A person must rule on each, and on the baseline's where only the jury failed it."
                yield Reason(REVIEW, "veto", f"{text} {cure}", needs_labels=True)


def _drops(comparisons: Sequence[Comparison]) -> Iterator[Reason]:
    plainly = {
        each.measure.subject.locale
        for each in comparisons
        if each.trend is Trend.DROPPED and not each.with_stopped
    }
    for each in comparisons:
        subject, shift = each.measure.subject, each.shift
        if each.with_stopped and subject.locale in plainly:  # it would say the same again
            continue
        where = f"{subject}{', counting stopped responses as failures' * each.with_stopped}"
        if each.trend is Trend.DROPPED:
            counts = f"of {shift.cases:,} cases, {shift.worse:,} got worse and {shift.better:,} better"
            yield Reason(BLOCK, "drop", f"There is a significant drop in {where}: {counts}.")
        elif each.trend is Trend.DISPUTED:
            text = (
                f"The jury and the reviewers differ on whether there is a drop in {where}. "
                "Label the changed cases in both versions, which are in their review queues."
            )
            yield Reason(REVIEW, "drop", text, needs_labels=True)


def _gains(rule: Rule, comparisons: Sequence[Comparison]) -> Iterator[Reason]:
    """Each must hold, so their tests need no correction."""
    for each in comparisons:
        subject, shift = each.measure.subject, each.shift
        if not rule.covers(subject):
            continue
        short: list[Reason] = []
        if subject.kind == PAIRS and rule.min_win_rate is not None:
            rate = each.measure.rate if shift.better or not shift.cases else 0 if shift.worse else LEVEL
            short += short_of(rule.min_win_rate, rate, f"The win rate of {subject}")
            claims_a_gain = rule.min_win_rate > LEVEL
        elif subject.kind != PAIRS and rule.min_improvement is not None:
            if each.change is not None and round(each.change - rule.min_improvement, 9) < 0:
                needed = f"{points(each.change)}, and must rise by {points(rule.min_improvement)}"
                short.append(Reason(BLOCK, "minimum", f"The pass rate of {subject} changes by {needed}."))
            claims_a_gain = rule.min_improvement > 0
        else:
            continue
        yield from short
        if claims_a_gain and not short and shift.p_better > SIGNIFICANCE:
            yield Reason(REVIEW, "minimum", f"The required gain in {subject} may be chance. Add cases.")


def _limits(evidence: Evidence, policy: Policy) -> Iterator[Reason]:
    limits = (
        ("cost for each case", evidence.usd_per_case, policy.max_usd_per_case, "${:.3g}"),
        ("time for 95% of its answers", evidence.p95_latency_ms, policy.max_p95_latency_ms, "{:,.0f} ms"),
    )
    for what, found, limit, form in limits:
        if limit is not None and (found is None or found > limit):
            amount = "unknown" if found is None else form.format(found)
            text = f"The candidate's {what} is {amount}, and the limit is {form.format(limit)}."
            yield Reason(REVIEW if found is None else BLOCK, "limit", text)


def _undecided(measures: Sequence[Measure]) -> Iterator[tuple[tuple[str, str], Reason]]:
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in measures:
        totals[each.subject[:2]].update(rows=each.rows, undecided=each.undecided, unanswered=each.unanswered)
    for (kind, name), total in totals.items():
        rows, undecided, unanswered = total["rows"], total["undecided"], total["unanswered"]
        if too_many_undecided(undecided, rows):
            text = f"Under {Subject(kind, name)}, {undecided:,} of {rows:,} cases are undecided."
            text += f" For {unanswered:,}, a version has no response." * bool(unanswered)
            labels_help = kind != CHECK and not too_many_undecided(unanswered, rows)
            yield (kind, name), Reason(REVIEW, "undecided", text, labels_help)


def _discredited(measures: Sequence[Measure]) -> Iterator[Reason]:
    for measure in measures:
        if measure.discredited and too_many_undecided(measure.unlabelled, measure.rows):
            text = (
                f"Fresh labels contradict the known error rates of the jury for {measure.subject}. "
                "It must pass the gate on this release's own sample. Label more, or change the judges."
            )
            yield Reason(REVIEW, "jury", text, needs_labels=True)


def _unseen(comparisons: Sequence[Comparison], policy: Policy) -> Iterator[Reason]:
    """The weakest comparison of each locale speaks for it."""
    weakest_last = sorted(comparisons, key=lambda each: each.detectable_drop or 2)
    weakest = {each.measure.subject.locale: each for each in weakest_last}
    for each in weakest.values():
        drop, measure = each.detectable_drop, each.measure
        if drop is None or drop > LARGEST_UNSEEN_DROP:
            undecided = too_many_undecided(measure.undecided - measure.unanswered, measure.rows)
            cure = "Add cases" + (f", to about {each.cases_needed:,}" if each.cases_needed else "")
            if len(weakest) > 1 and not policy.pool_locales:
                cure += ", or set pool_locales to weigh all locales together"
            text = (
                f"A drop of {points(LARGEST_UNSEEN_DROP)} in {measure.subject} could go unseen: the "
                f"{each.shift.cases:,} cases compared would catch {points(drop) if drop else 'none'}. "
                + ("Label its undecided cases." if undecided else f"{cure}.")
            )
            yield Reason(REVIEW, "power", text, needs_labels=undecided and measure.subject.kind != CHECK)


def _unmeasured(policy: Policy, measures: Sequence[Measure]) -> Iterator[Reason]:
    if not measures:
        yield Reason(REVIEW, "undecided", "Nothing was measured.")
    for rule in policy.rules:
        asks = rule.min_pass_rate or rule.min_win_rate or rule.min_improvement is not None
        if asks and not any(rule.covers(measure.subject) for measure in measures):
            yield Reason(
                REVIEW, "minimum", f"The policy has a minimum for {rule.locale}, and no case is in it."
            )
