"""run, audit and revise: the commands that start work."""

from collections.abc import AsyncIterable
from itertools import chain
from pathlib import Path

from jurybox.api import Api, run_upload
from jurybox.records import SharedNames, read_records
from jurybox.suite.file import read_suite
from jurybox.suite.settled import chosen_target
from jurybox_cli.arguments import Selectors, case_filter, column_names, words
from jurybox_cli.connection import connect, one_at_a_time
from jurybox_cli.delivery import deliver, report_of
from jurybox_cli.launching import started
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_cli.progress import REPEAT, see_through
from jurybox_cli.terminal import age, say
from jurybox_proto.run_pb2 import Run, RunSpec
from jurybox_proto.service_pb2 import GetReportRequest, GetRunRequest, ReviseRunRequest, SubmitRunRequest
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.settings import Settings


async def run(
    settings: Settings,
    path: Path,
    out: Path,
    target: str,
    lean: bool,
    fresh: bool,
    gate: str,
    max_spend: float | None,
    commit: str,
    select: Selectors,
) -> Exit:
    file = read_suite(path)
    check_writable(out)
    spec = RunSpec(
        suite=file.suite, target=chosen_target(file.suite, target), lean=lean, select=case_filter(select)
    )
    suite, chosen = spec.suite, spec.suite.targets[spec.target]
    suite.MergeFrom(Suite(gate=gate, max_spend=max_spend))
    chosen.commit = commit or chosen.commit
    names = suite.cases or chosen.recorded, chosen.recorded, suite.calibration
    cases, recorded, labels = map(file.records_if_named, names)
    labels = file.columns.then_checked(labels) if any(names) else labels
    upload = run_upload(spec, cases, recorded, labels, documents=file.documents(), fresh=fresh)
    async with (
        one_at_a_time(settings, suite.name, spec.target),
        started(chosen, file.folder),
        connect(settings) as api,
    ):
        begun = await submitted_run(api, upload)
        return await report_on(settings, api, begun, out, needs_this_process=bool(chosen.start))


async def submitted_run(api: Api, upload: AsyncIterable[SubmitRunRequest]) -> Run:
    submitted = await api.submit_run(upload)
    if submitted.resumed:
        say(
            f"Resuming run {submitted.run.id}. Its responses are up to "
            f"{age(submitted.run.create_time.ToMilliseconds() / 1000)} old; --fresh starts anew."
        )
    return submitted.run


async def audit(
    settings: Settings,
    files: list[Path],
    out: Path,
    gate: str,
    options: str,
    passing: str,
    min_macro_f1: float | None,
    pool_locales: bool,
    suite_path: Path | None,
    columns: list[str] | None,
) -> Exit:
    check_writable(out)
    suite = read_suite(suite_path).suite if suite_path else Suite(name=", ".join(file.name for file in files))
    suite.MergeFrom(
        Suite(gate=gate, min_macro_f1=min_macro_f1, pool_locales=pool_locales, columns=column_names(columns))
    )
    if options or passing:
        suite.rubrics.add(options=words(options), passing=words(passing))
    names = SharedNames(suite.columns)
    records = names.then_checked(chain.from_iterable(read_records(file, names) for file in files))
    async with connect(settings) as api:
        submitted = await api.submit_run(run_upload(RunSpec(suite=suite, audit=True), records, fresh=True))
        return await report_on(settings, api, submitted.run, out)


async def revise(settings: Settings, run_id: str, out: Path, suite_path: Path | None) -> Exit:
    file = read_suite(suite_path) if suite_path else None
    check_writable(out)
    async with connect(settings) as api:
        if file:
            run_id = run_id or (await api.get_report(GetReportRequest())).report.run_id
            spec = RunSpec(suite=file.suite, calibrate_only=True, revises=run_id)
            upload = run_upload(
                spec, file.cases_so_far(), calibration=file.records_if_named(file.suite.calibration)
            )
            revised = (await api.submit_run(upload)).run
        else:
            revised = (await api.revise_run(ReviseRunRequest(run_id=run_id))).run
            revised = (await api.get_run(GetRunRequest(run_id=revised.parent or revised.id))).run
        return await report_on(settings, api, revised, out)


async def report_on(
    settings: Settings, api: Api, run: Run, out: Path, *, needs_this_process: bool = False
) -> Exit:
    ended = await see_through(settings, api, run, needs_this_process=needs_this_process)
    return await deliver(api, await report_of(api, ended), out, REPEAT)
