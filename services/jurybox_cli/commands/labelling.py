"""labels export, import and keep."""

import shlex
from pathlib import Path

from jurybox.api import given_by, label_upload
from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.records import read_records
from jurybox.suite.file import read_suite
from jurybox_cli.arguments import column_names
from jurybox_cli.connection import connect
from jurybox_cli.delivery import report_of
from jurybox_cli.process import Exit
from jurybox_cli.progress import see_through
from jurybox_cli.sheets import check_sheet_path
from jurybox_cli.terminal import say
from jurybox_gateway.exports.sheets import write_run_sheet
from jurybox_proto.review_pb2 import DrawMoreRequest
from jurybox_proto.service_pb2 import GetReportRequest, GetRunRequest, KeepLabelsRequest
from jurybox_runtime.settings import Settings


async def export_labels(
    settings: Settings, file: Path, run_id: str, review: bool, more: bool, reviewer: str
) -> Exit:
    if review and more:
        raise InputError("--more adds to the random sample, so it does not go with --review.")
    check_sheet_path(file)
    async with connect(settings) as api:
        report = (await api.get_report(GetReportRequest(run_id=run_id))).report
        if not report.target:
            raise InputError(
                f"Run {report.run_id} is an audit. Add the labels to its file, and audit that again."
            )
        if not (run_id or more):  # the latest run may be just one part of a release
            run = (await api.get_run(GetRunRequest(run_id=report.run_id))).run
            report = (await api.get_report(GetReportRequest(run_id=run.parent or run.id))).report
        if more:
            drawn = await api.draw_more(DrawMoreRequest(run_id=report.run_id))
            report = await report_of(api, await see_through(settings, api, drawn.run))
        rows = await write_run_sheet(api, report, file, review=review, reviewer=reviewer)
    if rows:
        say(f"Wrote {counted(rows, 'row')} of run {report.run_id} to {file}.")
        say(
            f"Next: fill in its human.{reviewer} column, then: jurybox labels import {shlex.quote(str(file))}"
        )
    elif review:
        say(f"Run {report.run_id} has nothing to review.")
    else:
        say(
            f"The sample of run {report.run_id} is labelled. --more draws another step, "
            "and --review exports undecided items."
        )
    return Exit.DONE


async def import_labels(
    settings: Settings, file: Path, run_id: str, reviewer: str, columns: list[str] | None
) -> Exit:
    records = read_records(file, column_names(columns))
    async with connect(settings) as api:
        imported = await api.import_labels(
            label_upload(given_by(reviewer, records) if reviewer else records, run_id)
        )
    say(f"Stored {counted(imported.labels, 'label')} for run {imported.run.id}.")
    if imported.unlabelled_rows:
        say(f"{counted(imported.unlabelled_rows, 'row')} had no label.")
    if imported.replaced:
        say(
            f"{counted(imported.replaced, 'label')} replaced an earlier one under the same reviewer's name. "
            "If two people labelled these items, import both sheets again, each with its own --reviewer NAME."
        )
    if imported.run.has_finished:
        say(f"Next: jurybox revise {imported.run.id} --out DIR")
    else:
        say("Next: repeat the command that started the run.")
    return Exit.DONE


async def keep_labels(settings: Settings, path: Path, rubric: str) -> Exit:
    suite = read_suite(path).suite
    async with connect(settings) as api:
        response = await api.keep_labels(KeepLabelsRequest(suite=suite, rubric=rubric))
    say(f"Brought back {counted(response.kept, 'label')}.")
    if response.left_aside:
        say(
            f"{counted(response.left_aside, 'label')} cannot come back, "
            "since the rubric no longer has that option."
        )
    say("Next: run the suite.")
    return Exit.DONE
