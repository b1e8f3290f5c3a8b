"""How a run that has done all its work ends: finished, waiting for labels, or paused by an outage."""

from collections import Counter

from jurybox_aggregator.census import Census, Group
from jurybox_aggregator.troubles import Troubles
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.gate import Objection
from jurybox_proto.bus_pb2 import Ending
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, FAILURE_CAUSE_UNAVAILABLE
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RUN_STATE_PAUSED, RUN_STATE_WAITING_FOR_LABELS

MOST_NAMED = 3


def shortfalls(report: Report) -> dict[str, str]:
    """A sentence for each rubric or check that has too many undecided cases, by name."""
    cases: Counter[tuple[str, str]] = Counter()
    undecided: Counter[tuple[str, str]] = Counter()
    for rubric in report.rubrics:
        cases["rubric", rubric.name] += rubric.counts.cases
        undecided["rubric", rubric.name] += rubric.counts.undecided
    for check in report.checks:
        cases["check", check.name] += check.passed + check.failed + check.unscored + check.not_applicable
        undecided["check", check.name] += check.unscored
    return {
        name: f"The {kind} {name} has {undecided[kind, name]} of {count} cases undecided."
        for (kind, name), count in cases.items()
        if too_many_undecided(undecided[kind, name], count)
    }


def natural_ending(report: Report, census: Census, troubles: Troubles) -> Ending:
    short, cases = shortfalls(report), report.overall.cases
    if not short:
        return Ending(state=RUN_STATE_FINISHED)
    unanswered = census.causes.total() - census.causes[FAILURE_CAUSE_MISSING]
    if unanswered == cases or too_many_undecided(census.causes[FAILURE_CAUSE_UNAVAILABLE], cases):
        reason = f"The target did not answer {unanswered} of {cases} cases. The first: {troubles.target}"
        return Ending(state=RUN_STATE_PAUSED, reason=reason)
    unlabelled = {
        each.name for each in report.rubrics if each.withheld and each.calibration.sample_unlabelled
    }
    for rubric in short:
        if reason := troubles.no_judge_answers(rubric, before_labelling=rubric in unlabelled):
            return Ending(state=RUN_STATE_PAUSED, reason=reason)
    unavailable: Counter[str] = Counter()
    for (rubric, _), group in census.groups.items():
        unavailable[rubric] += (
            group.tally.counts().withheld if _untested_for_an_outage(group) else group.unavailable
        )
    for rubric, count in unavailable.items():
        if rubric in short and too_many_undecided(count, cases):
            reason = (
                f"{short[rubric]} Its judges could not be reached, "
                "or kept failing; items.jsonl has the errors."
            )
            return Ending(state=RUN_STATE_PAUSED, reason=reason)
    state = RUN_STATE_FINISHED if unlabelled.isdisjoint(short) else RUN_STATE_WAITING_FOR_LABELS
    more = f" Others with too many: {len(short) - MOST_NAMED}." if len(short) > MOST_NAMED else ""
    return Ending(state=state, reason=" ".join(list(short.values())[:MOST_NAMED]) + more)


def _untested_for_an_outage(group: Group) -> bool:
    trial = group.trial
    silent = [
        judge
        for judge, standing in trial.gate.standings.items()
        if standing.objection is Objection.TOO_FEW_ANSWERS
    ]
    causes = {vote.cause for judge in silent for vote in trial.cast[judge].values()}
    return not trial.gate.panel and FAILURE_CAUSE_UNAVAILABLE in causes
