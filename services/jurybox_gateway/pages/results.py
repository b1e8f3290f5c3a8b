"""Arranges a report's results by rubric and by check, and puts their states into words."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from jurybox.phrases import counted
from jurybox.selection import DIMENSIONS
from jurybox.suite.settled import NO_LOCALE, PAIRWISE
from jurybox_proto.report_pb2 import CheckResult, JudgeCard, Report, RubricResult, TagResult

Result = TypeVar("Result", RubricResult, CheckResult)
CONTEXT_SOURCES = {
    "target": "the target’s own passages",
    "case": "the case’s passages",
    "knowledge": "passages from the knowledge base",
}


class CheckTotal(NamedTuple):
    total: CheckResult
    locales: list[CheckResult]


def by_name(results: Iterable[Result]) -> list[list[Result]]:
    """In the suite's order."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.name, []).append(result)
    return list(groups.values())


def check_totals(results: Iterable[CheckResult]) -> list[CheckTotal]:
    """Checks are exact counts, so their locales add up, as rubrics' estimates do not."""
    return [CheckTotal(_total(locales), locales) for locales in by_name(results)]


def by_dimension(tags: Iterable[TagResult]) -> list[tuple[str, list[tuple[str, TagResult]]]]:
    """The personas, types and so on, and last the cases' own tags. Each has its short name."""
    groups: dict[str, list[tuple[str, TagResult]]] = {name: [] for name in (*DIMENSIONS, "tag")}
    for result in tags:
        dimension, _, name = result.tag.partition(": ")
        if name and dimension in DIMENSIONS:
            groups[dimension].append((name, result))
        else:
            groups["tag"].append((result.tag, result))
    return [(dimension, results) for dimension, results in groups.items() if results]


def has_locales(report: Report) -> bool:
    return any(rubric.locale != NO_LOCALE for rubric in report.rubrics)


def is_of_pairs(report: Report) -> bool:
    """A pair has a winner, where other items pass or fail."""
    return {rubric.mode for rubric in report.rubrics} == {PAIRWISE}


def has_cost(report: Report) -> bool:
    """An audit calls nothing."""
    return bool(report.target or report.calibrate_only) and report.HasField("cost")


def how_estimated(rubric: RubricResult) -> str:
    labels = rubric.calibration
    return {
        "stratified": f"Corrected with this run’s {counted(labels.random, 'random label')}.",
        "error_rates": (
            f"Corrected with the jury’s error rates on the calibration set "
            f"({counted(labels.labelled, 'label')}), assuming that they hold here."
        ),
        "labels": "From reviewers’ labels alone.",
    }.get(rubric.method, "")


def context_used(report: Report) -> str:
    """Which passages the checks and judges were given. Empty when no response had any."""
    sources = report.context_sources
    used = [
        f"{name} for {counted(sources[key], 'response')}"
        for key, name in CONTEXT_SOURCES.items()
        if key in sources
    ]
    if used and "none" in sources:
        used.append(f"none for {counted(sources['none'], 'response')}")
    return f"Context: {'; '.join(used)}." if used else ""


def standing(card: JudgeCard) -> str:
    if card.seated:
        return "seated"
    if card.eligible:
        return "eligible"
    return "turned away" if card.labelled and not card.unasked else "not tested"


def judge_note(card: JudgeCard) -> str:
    """What follows a judge's name wherever it appears, so that a heuristic is never taken for a model."""
    return f"heuristic, {standing(card)}" if card.kind == "heuristic" else standing(card)


def _total(locales: list[CheckResult]) -> CheckResult:
    passed = sum(result.passed for result in locales)
    failed = sum(result.failed for result in locales)
    return CheckResult(
        name=locales[0].name,
        kind=locales[0].kind,
        veto=locales[0].veto,
        passed=passed,
        failed=failed,
        unscored=sum(result.unscored for result in locales),
        not_applicable=sum(result.not_applicable for result in locales),
        pass_rate=passed / (passed + failed) if passed + failed else None,
    )
