"""release: baseline against candidate."""

from contextlib import AsyncExitStack
from pathlib import Path

from jurybox.api import run_upload
from jurybox.errors import InputError
from jurybox.releases import with_baseline
from jurybox.suite.file import read_suite
from jurybox_cli.arguments import Selectors, case_filter, words
from jurybox_cli.commands.running import report_on, submitted_run
from jurybox_cli.connection import connect, one_at_a_time
from jurybox_cli.launching import started
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_gateway.releases.order import compared_targets
from jurybox_proto.release_pb2 import ReleaseOrder
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.settings import Settings


async def release(
    settings: Settings,
    path: Path,
    out: Path,
    versions: tuple[str, str, str],
    about: tuple[list[str] | None, str, str],
    lean: bool,
    fresh: bool,
    max_spend: float | None,
    select: Selectors,
) -> Exit:
    file = read_suite(path)
    check_writable(out)
    (baseline, baseline_run, candidate), (changes, note, commit) = versions, about
    if baseline and baseline_run:
        raise InputError("Give --baseline or --baseline-run, and not both.")
    order = ReleaseOrder(baseline=baseline, baseline_run=baseline_run, note=note, commit=commit)
    order.changes.extend(change for given in changes or () for change in words(given))
    baseline, candidate = compared_targets(file.suite, candidate, order)
    spec = RunSpec(suite=file.suite, target=candidate, release=order, lean=lean, select=case_filter(select))
    suite = spec.suite
    suite.MergeFrom(Suite(max_spend=max_spend))
    old, new = suite.targets.get(baseline, Target()), suite.targets[candidate]
    names = suite.cases or old.recorded or new.recorded, new.recorded, suite.calibration, old.recorded
    cases, recorded, labels, old_recorded = map(file.records_if_named, names)
    upload = with_baseline(
        run_upload(spec, cases, recorded, labels, documents=file.documents(), fresh=fresh),
        file.columns.then_checked(old_recorded) if any(names) else old_recorded,
    )
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(one_at_a_time(settings, suite.name, baseline, candidate))
        for target in [new] if baseline == candidate else [old, new]:
            await stack.enter_async_context(started(target, file.folder))
        api = await stack.enter_async_context(connect(settings))
        run = await submitted_run(api, upload)
        return await report_on(settings, api, run, out, needs_this_process=bool(old.start or new.start))
