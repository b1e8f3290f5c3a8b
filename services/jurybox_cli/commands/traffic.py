"""traffic import, score and golden."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from jurybox.api import run_upload
from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.records import normal_locale, write_records
from jurybox.suite.file import read_suite
from jurybox.traffic import Tally, add_to_golden_set, read_traffic, traffic_target
from jurybox.traffic.using import CASE_TAG
from jurybox_cli.commands.running import report_on, submitted_run
from jurybox_cli.connection import connect, one_at_a_time
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.settings import Settings


async def convert(settings: Settings, files: list[Path], to: Path, locales: list[str], system: bool) -> Exit:
    if to.resolve() in [file.resolve() for file in files]:
        raise InputError(f"--to would replace the log {to}. Choose another path.")
    with _conversations(files, locales, Tally(keeps_system=system)) as records:
        write_records(to, records)
    say(f"Wrote {to}. Next: name it as a target's `recorded` file, then `jurybox run` that target.")
    return Exit.DONE


async def score(
    settings: Settings,
    path: Path,
    files: list[Path],
    out: Path,
    locales: list[str],
    system: bool,
    max_spend: float | None,
    fresh: bool,
) -> Exit:
    file = read_suite(path)
    check_writable(out)
    spec = RunSpec(suite=file.suite, target=traffic_target(file.suite))
    suite = spec.suite
    suite.MergeFrom(Suite(max_spend=max_spend))
    suite.targets[spec.target].CopyFrom(Target(recorded=files[0].name))
    with _conversations(files, locales or suite.application.locales, Tally(keeps_system=system)) as records:
        labels = file.records_if_named(suite.calibration)
        upload = run_upload(
            spec, file.cases_so_far(), records, labels, documents=file.documents(), fresh=fresh
        )
        async with one_at_a_time(settings, suite.name, spec.target), connect(settings) as api:
            return await report_on(settings, api, await submitted_run(api, upload), out)


async def add_cases(settings: Settings, path: Path, files: list[Path], locales: list[str]) -> Exit:
    suite = read_suite(path).suite
    with _conversations(files, locales or suite.application.locales, Tally(keeps_system=False)) as records:
        async with connect(settings) as api:
            added = await add_to_golden_set(api, suite, records)
        say(f"Added {counted(added, 'pending case')}; {len(records) - added:,} were there already.")
    approve = shlex.join(["jurybox", "cases", "approve", str(path), "--all", "--tag", CASE_TAG])
    say(f"Next: read them for personal data, then: {approve}")
    return Exit.DONE


@contextmanager
def _conversations(files: list[Path], locales: Sequence[str], tally: Tally) -> Iterator[Spool[Record]]:
    try:
        locales = [normal_locale(locale) for locale in locales]
    except ValueError as error:
        raise InputError(f"--locale: {error}") from None
    with closing(Spool(Record)) as records:
        for record in read_traffic(files, tally, locales):
            records.append(record)
        for line in (tally.headline, *tally.remarks()):
            say(line)
        yield records
