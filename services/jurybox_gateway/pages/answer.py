"""What the top of a report says, in plain words."""

from typing import NamedTuple

from jurybox.phrases import counted
from jurybox_core.conclusion import MOST_UNDECIDED_PERCENT
from jurybox_gateway.pages.results import is_of_pairs
from jurybox_proto.report_pb2 import Report

_WHY_UNFINISHED = {
    "waiting_for_labels": "The run is waiting for labels.",
    "paused": "The run is paused.",
    "cancelled": "The run was cancelled.",
    "failed": "The run failed before it could finish.",
}


class Statement(NamedTuple):
    tone: str
    lead: str
    detail: str


class Answer(NamedTuple):
    headline: str
    veto: Statement | None
    trust: Statement


def answer(report: Report) -> Answer:
    if report.calibrate_only:
        return _about_judges(report)
    return Answer(_headline(report), _veto(report), _trust(report))


def _about_judges(report: Report) -> Answer:
    if report.state != "finished":
        return Answer("The judges are not tested yet", None, _trust(report))
    cards = [card for rubric in report.rubrics for card in rubric.judges]
    eligible = sum(card.eligible for card in cards)
    headline = (
        f"Judges passed the gate in {eligible:,} of {counted(len(cards), 'test')}"
        if cards
        else "No judge was tested"
    )
    detail = "Each is tested on the stored labels of each rubric and locale. Nothing else was scored."
    return Answer(headline, None, Statement("plain", "This run only tests the judges.", detail))


def _headline(report: Report) -> str:
    if not report.conclusive:
        return "No trustworthy answer yet"
    if is_of_pairs(report):
        wins = [sum(getattr(each.counts, side) for each in report.rubrics) for side in ("failed", "passed")]
        total = sum(each.counts.cases for each in report.rubrics)
        return f"Of {counted(total, 'pair')}, a wins {wins[0]:,} and b wins {wins[1]:,}"
    overall = report.overall
    verb = "passes" if 1 in (overall.passed, overall.cases) else "pass"
    passing = f"{overall.passed:,} of {counted(overall.cases, 'case')} {verb} everything"
    # With many cases undecided, the count is only a floor.
    return passing if overall.HasField("passed_share") else f"At least {passing}"


def _veto(report: Report) -> Statement | None:
    if vetoed := report.overall.vetoed:
        lead = f"{counted(vetoed, 'case fails', 'cases fail')} a veto."
        return Statement("bad", lead, "A veto stops a release whatever the averages say.")
    rubrics = [rubric for rubric in report.rubrics if rubric.veto]
    checks = [check for check in report.checks if check.veto]
    if not rubrics and not checks:
        return None
    undecided = sum(rubric.counts.undecided for rubric in rubrics) + sum(check.unscored for check in checks)
    if undecided:
        detail = f"{counted(undecided, 'result')} under a veto {'is' if undecided == 1 else 'are'} undecided."
        return Statement("open", "No veto failures so far.", detail)
    if not report.conclusive or report.overall.unanswered:
        return Statement("open", "No veto failures so far.", "Not every case is decided.")
    return Statement("good", "No veto failures.", "")


def _trust(report: Report) -> Statement:
    if report.conclusive:
        detail = (
            f"The run finished, and at most {MOST_UNDECIDED_PERCENT}% of any rubric’s cases are undecided."
            if report.rubrics
            else "The run finished. It has only hard checks, which need no judge."
        )
        return Statement("good", "Enough is decided to trust this answer.", detail)
    lead = _WHY_UNFINISHED.get(report.state, "Too many cases are undecided.")
    if report.state_reason or report.state != "finished":
        return Statement("open", lead, report.state_reason)
    least = 100 - MOST_UNDECIDED_PERCENT
    return Statement(
        "open", lead, f"An answer needs a label, from reviewers or the jury, on {least}% of the cases."
    )
