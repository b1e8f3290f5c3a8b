"""A report in a few lines."""

from collections import Counter
from collections.abc import Iterable

from rich.text import Text

from jurybox.phrases import counted, dollars
from jurybox.suite.settled import NO_LOCALE, PAIRWISE
from jurybox_cli.terminal import plain, say, show_table
from jurybox_gateway.pages.formats import percent
from jurybox_gateway.pages.results import context_used, standing
from jurybox_proto.report_pb2 import Cost, JudgeCard, Report, RubricResult

# The columns that end a table, by their fields in the report's counts.
_COUNTS = {"undecided": "Undecided", "stopped": "Stopped"}
_COUNTS_OF_PAIRS = {"failed": "a won", "passed": "b won", "not_applicable": "Tied", "undecided": "Undecided"}


def show_summary(report: Report) -> None:
    (_show_judges if report.calibrate_only else _show_results)(report)
    show_remarks(report)


def _show_judges(report: Report) -> None:
    say(f"Test of the judges of {report.suite} (run {report.run_id}, revision {report.revision})", "bold")
    if rows := [_judge_row(rubric, card) for rubric in report.rubrics for card in rubric.judges]:
        say()
        show_table(["Rubric", "Locale", "Judge", "Labels", "Macro-F1", "Kappa", "Gate"], rows)
    say()


def _judge_row(rubric: RubricResult, card: JudgeCard) -> list[Text]:
    return [
        plain(rubric.name),
        _locale(rubric),
        plain(card.name),
        plain(f"{card.labelled:,}"),
        plain(f"{card.macro_f1:.2f}" if card.HasField("macro_f1") else "-", "bold"),
        plain(f"{card.kappa:.2f}" if card.HasField("kappa") else "-"),
        plain(standing(card)),
    ]


def _locale(rubric: RubricResult) -> Text:
    return plain("-" if rubric.locale == NO_LOCALE else rubric.locale)


def _show_results(report: Report) -> None:
    overall = report.overall
    subject = f"{report.suite}, target {report.target}" if report.target else f"Audit of {report.suite}"
    say(
        f"{subject}: {counted(overall.cases, 'case')} (run {report.run_id}, revision {report.revision})",
        "bold",
    )
    pairs = [rubric for rubric in report.rubrics if rubric.mode == PAIRWISE]
    singles = [rubric for rubric in report.rubrics if rubric.mode != PAIRWISE]
    for rubrics, rate, counts in (singles, "Pass rate", _COUNTS), (pairs, "Win rate of b", _COUNTS_OF_PAIRS):
        if rubrics:
            say()
            headings = ["Rubric", "Locale", f"{rate} (95%)", "Jury raw", "Jury", *counts.values()]
            show_table(headings, [_row(rubric, counts) for rubric in rubrics])
    say()
    if pairs and not singles:
        return
    _show_not_applicable(singles)
    if context := context_used(report):
        say(context)
    _show_retrieval(report)
    _show_checks(report)
    share = f" ({percent(overall.passed_share)})" if overall.HasField("passed_share") else ""
    say(
        f"Cases that pass everything: {overall.passed:,}{share}. Failed: {overall.failed:,}. "
        f"Undecided: {overall.undecided:,}."
    )
    if overall.vetoed:
        say(f"Veto: failed by {counted(overall.vetoed, 'case')}.", "bold red")


def show_remarks(report: Report) -> None:
    if report.cost.spends:
        say("Over all revisions: " * (report.revision > 1) + _cost(report.cost))
    reasons: dict[str, list[str]] = {}
    for rubric in report.rubrics:
        if rubric.withheld and report.state in ("finished", "waiting_for_labels"):
            reasons.setdefault(rubric.withheld_reason, []).append(
                rubric.name + f" ({rubric.locale})" * (rubric.locale != NO_LOCALE)
            )
    for reason, names in reasons.items():
        say(f"Withheld: {', '.join(names)}. {reason}", "yellow")
    for note in report.notes:
        say(f"Note: {note}", "dim")


def _row(rubric: RubricResult, counts: Iterable[str]) -> list[Text]:
    rate, seated = rubric.pass_rate, sum(card.seated for card in rubric.judges)
    estimate = f"{percent(rate.value)} ({percent(rate.low)} to {percent(rate.high)})"
    return [
        plain(rubric.name),
        _locale(rubric),
        plain(estimate, "bold") if rubric.HasField("pass_rate") else plain("-"),
        plain(percent(rubric.raw_jury_rate) if rubric.HasField("raw_jury_rate") else "-"),
        plain("withheld", "yellow") if rubric.withheld else plain(f"{seated} of {len(rubric.judges)}"),
        *(plain(f"{getattr(rubric.counts, name):,}") for name in counts),
    ]


def _show_not_applicable(rubrics: Iterable[RubricResult]) -> None:
    counts: Counter[str] = Counter()
    for rubric in rubrics:
        counts[rubric.name] += rubric.counts.not_applicable
    if listed := ", ".join(f"{name} {count:,}" for name, count in counts.items() if count):
        say(f"Not applicable, with no checkable claim, and left out of the rate: {listed}.")


def _show_retrieval(report: Report) -> None:
    for result in report.retrieval:
        rate, missed, retrieved = result.recall, result.missed, result.retrieved
        said = ["Retrieval" + f" ({result.locale})" * (len(report.retrieval) > 1) + ":"]
        if result.HasField("recall"):
            said.append(
                f"recall {percent(rate.value)} ({percent(rate.low)} to {percent(rate.high)}) over "
                f"{counted(missed.cases + retrieved.cases, 'case')}. Failed: {missed.failed:,} never "
                f"retrieved, {retrieved.failed:,} retrieved and answered wrongly."
            )
        if undecided := missed.undecided + retrieved.undecided:
            said.append(f"Undecided: {undecided:,}.")
        if result.unknown:
            said.append(f"The source of {counted(result.unknown, 'case')} could not be looked for.")
        say(" ".join(said))


def _show_checks(report: Report) -> None:
    failed: Counter[str] = Counter()
    for check in report.checks:
        failed[check.name + (" (veto)" if check.veto else "")] += check.failed
    if failed:
        failures = ", ".join(f"{name} {count:,}" for name, count in failed.items() if count)
        say(
            f"Hard checks stopped {counted(report.overall.stopped, 'response')}"
            + (f": {failures}." if failures else ".")
        )


def _cost(cost: Cost) -> str:
    calls, cached = sum(spend.calls for spend in cost.spends), sum(spend.cached for spend in cost.spends)
    usd = cost.usd if cost.HasField("usd") else None
    return f"{counted(calls, 'model call')}, and {cached:,} more from the cache. Cost: {dollars(usd)}."
