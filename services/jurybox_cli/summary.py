"""A report in a few lines."""

from collections import Counter

from rich.text import Text

from jurybox_cli.terminal import counted, plain, say, show_table
from jurybox_gateway.pages.formats import percent
from jurybox_proto.report_pb2 import Cost, Report, RubricResult


def show_summary(report: Report) -> None:
    overall = report.overall
    subject = f"{report.suite}, target {report.target}" if report.target else f"Audit of {report.suite}"
    say(
        f"{subject}: {counted(overall.cases, 'case')} (run {report.run_id}, revision {report.revision})",
        "bold",
    )
    if report.rubrics:
        say()
        headings = ["Rubric", "Locale", "Pass rate (95%)", "Jury raw", "Jury", "Undecided", "Stopped"]
        show_table(headings, [_row(rubric) for rubric in report.rubrics])
    say()
    _show_checks(report)
    share = f" ({percent(overall.passed_share)})" if overall.HasField("passed_share") else ""
    say(
        f"Cases that pass everything: {overall.passed:,}{share}. Failed: {overall.failed:,}. "
        f"Undecided: {overall.undecided:,}."
    )
    if overall.vetoed:
        say(f"Veto: failed by {counted(overall.vetoed, 'case')}.", "bold red")
    if report.cost.spends:
        say(_cost(report.cost))
    reasons: dict[str, list[str]] = {}
    for rubric in report.rubrics:
        if rubric.withheld and report.state in ("finished", "waiting_for_labels"):
            reasons.setdefault(rubric.withheld_reason, []).append(f"{rubric.name} ({rubric.locale})")
    for reason, names in reasons.items():
        say(f"Withheld: {', '.join(names)}. {reason}", "yellow")
    for note in report.notes:
        say(f"Note: {note}", "dim")


def _row(rubric: RubricResult) -> list[Text]:
    rate, seated = rubric.pass_rate, sum(card.seated for card in rubric.judges)
    estimate = f"{percent(rate.value)} ({percent(rate.low)} to {percent(rate.high)})"
    return [
        plain(rubric.name),
        plain("-" if rubric.locale == "und" else rubric.locale),
        plain(estimate, "bold") if rubric.HasField("pass_rate") else plain("-"),
        plain(percent(rubric.raw_jury_rate) if rubric.HasField("raw_jury_rate") else "-"),
        plain("withheld", "yellow") if rubric.withheld else plain(f"{seated} of {len(rubric.judges)}"),
        plain(f"{rubric.counts.undecided:,}"),
        plain(f"{rubric.counts.stopped:,}"),
    ]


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
    dollars = f"${cost.usd:,.{2 if cost.usd >= 0.1 else 4}f}" if cost.HasField("usd") else "unknown"
    return f"{counted(calls, 'model call')}, and {cached:,} more from the cache. Cost: {dollars}."
