"""Handing over a release that has stopped: its files, its decision, and what to do next."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from jurybox.api import Api
from jurybox.phrases import counted
from jurybox.suite.settled import NO_LOCALE
from jurybox_cli.process import Exit
from jurybox_cli.summary import show_remarks
from jurybox_cli.terminal import clipped, plain, say, show_table
from jurybox_core.policy import CHECK, PAIRS, RUBRIC
from jurybox_gateway.pages.formats import percent
from jurybox_gateway.pages.release_view import Line, ReleaseView
from jurybox_gateway.pages.rendering import stated
from jurybox_gateway.releases.files import RECORD, write_release_files
from jurybox_proto.report_pb2 import Report

STATUSES = {"ship": Exit.DONE, "block": Exit.POLICY_FAILS, "review": Exit.NO_ANSWER_YET}
STYLES = {"ship": "bold green", "block": "bold red", "review": "bold yellow"}
VETOES_SHOWN = 3


async def deliver_release(api: Api, report: Report, out: Path | None, again: str) -> Exit:
    if out:
        out.mkdir(parents=True, exist_ok=True)
        await write_release_files(api, report, out)
    view = ReleaseView(report)
    _show_findings(view)
    show_remarks(report)
    say()
    if out:
        say(f"Report: {out / 'report.html'}, with summary.md and junit.xml beside it")
        say(f"Record: {out / RECORD}")
    else:
        say(f"Write the report with: jurybox report {report.run_id} --out out")
    say(f"Digest: {report.release.digest}")
    say()
    show_decision(report)
    for line in _next_steps(report, out or Path("out"), again):
        say(line)
    return STATUSES[report.decision]


def show_decision(report: Report) -> None:
    view = ReleaseView(report)
    say(view.headline, STYLES[report.decision])
    for reason in report.reasons:
        if reason.effect == report.decision:
            say(f"- {reason.text}")
    if view.proviso:
        say(view.proviso, "yellow")
    new = [row for row in report.release.rows if row.kind in ("veto_new", "veto_unconfirmed")]
    for row in new[:VETOES_SHOWN]:
        say(f"  Case {row.id}, {row.name}: {clipped(row.candidate.reason or row.candidate.response)}")
    if others := sum(reason.effect != report.decision for reason in report.reasons):
        say(f"The report has {counted(others, 'more point')} that would need review.", "dim")


def how_to_resume(report: Report, again: str) -> str:
    mended = "" if report.state == "cancelled" else "once that is put right, "
    return f"Next: {mended}{again}. It goes on from where it stopped."


def _show_findings(view: ReleaseView) -> None:
    report = view.report
    say(
        f"Release of {report.suite}, {report.target} against {report.release.order.baseline}: "
        f"{counted(report.overall.cases, 'case')} (run {report.run_id}, revision {report.revision})",
        "bold",
    )
    say()
    if rows := [_row(line) for line in view.lines(RUBRIC, PAIRS, CHECK) if line.moved]:
        show_table(["Rubric or check", "Locale", "Before", "After", "Worse", "Better", "On average"], rows)
        say()
    shares = [stated(each.overall, "passed_share") for each in (report.baseline, report)]
    if view.lines(RUBRIC, CHECK) and shares != [None, None]:
        before, after = map(percent, shares)
        say(f"Cases that pass everything: {before} before, and {after} after.")
    say(view.sensitivity)


def _row(line: Line) -> list[Text]:
    found = line.comparison
    kind = " (with stopped)" if found.with_stopped else " (win rate)" * (found.kind == PAIRS)
    return [
        plain(found.name + kind),
        plain("-" if found.locale == NO_LOCALE else found.locale),
        *(plain(percent(rate.value) if rate else "-") for rate in (line.before, line.after)),
        *(plain(f"{count:,}") for count in (found.worse, found.better)),
        plain(line.result.lower(), "" if found.result == "steady" else "bold red"),
    ]


def _next_steps(report: Report, out: Path, again: str) -> Iterator[str]:
    run, parts = report.run_id, ReleaseView(report).parts_to_label()
    if report.decision == "ship":
        yield "Next: release it, and keep the record with its digest."
        if parts[0].to_label:
            yield f"To keep the judges tested, label its fresh sample: jurybox review {parts[0].run_id}"
    elif report.decision == "block":
        yield "Next: read the failures in the report, mend the candidate, and release again."
    elif report.state == "waiting_for_labels":
        for number, step in enumerate(_ways_to_label(report)):
            yield f"{'        ' if number else 'Next: 1.'} {step}"
        yield f"      2. jurybox revise {run} --out {shlex.quote(str(out))}, or {again}."
    elif report.state == "finished":
        yield "Next: put that right, and release again."
    else:
        yield how_to_resume(report, again)


def _ways_to_label(report: Report) -> Iterator[str]:
    doubted = any(reason.kind == "jury" for reason in report.reasons)
    has_sample = any(
        (each.withheld or doubted) and each.calibration.sample_unlabelled for each in report.rubrics
    )
    if doubted and not has_sample:
        for part in report.release.parts[1:]:
            yield f"jurybox labels export {part.role}.csv --more --run {part.run_id}, label it, import it"
        return
    for part in ReleaseView(report).parts_to_label():
        yield f"jurybox review {part.run_id}    (the {part.role})"
    yield (
        f"Or: jurybox labels export sheet.csv{' --review' * (not has_sample)} "
        f"--run {report.run_id}, then jurybox labels import sheet.csv"
    )
