"""Handing over a run that has stopped: its files, its summary, and what to do next."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from jurybox.api import Api
from jurybox.errors import JuryboxError, NotFoundError
from jurybox.phrases import counted
from jurybox_cli.outputs import write_outputs
from jurybox_cli.process import Exit
from jurybox_cli.release_delivery import deliver_release, how_to_resume
from jurybox_cli.sheets import free_sheet_path
from jurybox_cli.summary import show_summary
from jurybox_cli.terminal import say
from jurybox_gateway.exports.sheets import ANONYMOUS, write_run_sheet
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import Run
from jurybox_proto.service_pb2 import GetReportRequest

FEW_FAILURES = 3


async def report_of(api: Api, run: Run) -> Report:
    try:
        return (await api.get_report(GetReportRequest(run_id=run.id, revision=run.revision))).report
    except NotFoundError:
        raise JuryboxError(f"Run {run.id} stopped without a report. {run.state_reason}") from None


async def deliver(api: Api, report: Report, out: Path | None, again: str) -> Exit:
    """`again` is how to go on with an unfinished run, as in "repeat this command"."""
    if report.decision:
        return await deliver_release(api, report, out, again)
    if out:
        await write_outputs(api, report, out)
    show_summary(report)
    say()
    say(
        f"Report: {out / 'report.html'}"
        if out
        else f"Write the report with: jurybox report {report.run_id} --out out"
    )
    if report.reasons:
        return _short_of_minimums(report)
    if report.conclusive:
        say("Next: open it, to see why each judge is in or out, and any failures.")
        return Exit.DONE
    if report.state == "waiting_for_labels":
        await _ask_for_labels(api, report, out, again)
    elif report.state == "finished":
        say(f"No trustworthy answer yet. {report.state_reason}", "bold yellow")
        for line in _ways_to_decide(report, out or Path("out")):
            say(line)
    else:
        say(f"The run is {report.state}. {report.state_reason}", "bold yellow")
        say(how_to_resume(report, again))
    return Exit.NO_ANSWER_YET


def _short_of_minimums(report: Report) -> Exit:
    fails = report.reasons[0].effect == "block"
    say(
        "The policy fails." if fails else "No trustworthy answer yet.", "bold red" if fails else "bold yellow"
    )
    for reason in report.reasons:
        say(f"- {reason.text}")
    if fails:
        say("Next: read the failures in the report, mend the application, and run the suite again.")
        return Exit.POLICY_FAILS
    say(f"Next: jurybox review {report.run_id}, and then jurybox revise {report.run_id} --out DIR")
    return Exit.NO_ANSWER_YET


async def _ask_for_labels(api: Api, report: Report, out: Path | None, again: str) -> None:
    sheet = free_sheet_path(out or Path())
    quoted = shlex.quote(str(sheet))
    say("No trustworthy answer yet: the run is waiting for people to label its random sample.", "bold yellow")
    say(f"To label in the browser: jurybox review {report.run_id}")
    if sheet.name != "to-label.csv":
        say(
            f"{sheet.with_name('to-label.csv')} has labels in it, and was left as it is. Import it, "
            "if you haven't."
        )
    if out:
        rows = await write_run_sheet(api, report, sheet)
        say(f"Next: 1. Fill in the human.{ANONYMOUS} column of {sheet} ({counted(rows, 'row')}).")
        say(
            "         For a workbook with dropdowns: "
            f"jurybox labels export to-label.xlsx --run {report.run_id}"
        )
    else:
        say(
            f"Next: 1. jurybox labels export {quoted} --run {report.run_id}, "
            f"and fill in its human.{ANONYMOUS} column."
        )
    say(f"      2. jurybox labels import {quoted}")
    say(f"      3. {again[0].upper()}{again[1:]}. It keeps the responses that it has.")


def _ways_to_decide(report: Report, out: Path) -> Iterator[str]:
    run = report.run_id
    if not report.target:
        yield (
            "Next: label more of the undecided rows in the file (items.jsonl has them with a null "
            "label), and audit it again."
        )
        return
    if report.overall.unanswered:
        yield (
            f"The target gave no response to {counted(report.overall.unanswered, 'case')}. "
            "items.jsonl has each error."
        )
    undecided = sum(rubric.counts.undecided for rubric in report.rubrics)
    if undecided <= report.overall.unanswered * len({rubric.name for rubric in report.rubrics}):
        yield "Next: put that right, and run the suite again."
        return
    yield f"Next: 1. jurybox labels export to-review.csv --review --run {run}, and label its rows."
    short = [each for each in report.rubrics if each.withheld and each.labels_needed < each.counts.withheld]
    if any(each.calibration.failing < FEW_FAILURES for each in short):
        yield (
            f"         Or give the judges failures to catch: jurybox labels plant SUITE mixed.csv --run {run}"
        )
    elif short:
        yield (f"         Or give the judges more labels: jurybox labels export more.csv --more --run {run}")
    yield "      2. jurybox labels import FILE"
    yield f"      3. jurybox revise {run} --out {shlex.quote(str(out))}"
    yield "         Add --suite SUITE to that if you have changed its judges, rubrics or calibration file."
