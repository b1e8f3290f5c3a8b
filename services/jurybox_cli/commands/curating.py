"""cases and personas: reading, editing and approving a suite's golden set."""

import random
import shlex
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from jurybox.api import Api, golden_upload
from jurybox.errors import InputError, NotFoundError
from jurybox.golden_files import (
    APPROVALS,
    approval_named,
    read_cases,
    read_personas,
    write_cases,
    write_personas,
)
from jurybox.phrases import counted
from jurybox.suite.file import read_suite
from jurybox_cli.arguments import Selectors, case_filter, column_names
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.sheets import check_export_path
from jurybox_cli.terminal import clipped, say, show_table
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, ENTRY_KIND_PERSONA, GoldenChange, GoldenEntry
from jurybox_proto.service_pb2 import ApproveGoldenRequest, StreamGoldenRequest
from jurybox_runtime.settings import Settings

KINDS = {"case": ENTRY_KIND_CASE, "persona": ENTRY_KIND_PERSONA}
VERBS = {"approved": "approve", "rejected": "reject"}
# A suite names these columns for its files of responses and labels.
_NOT_OF_CASES = ("response", "tool_calls", "latency_ms", "rubric", "human", "adjudicated", "judges", "chosen")
EVERY_CASE: Selectors = (None, None, None)


async def list_entries(
    settings: Settings, path: Path, noun: str, state: str, limit: int, select: Selectors = EVERY_CASE
) -> Exit:
    suite = read_suite(path).suite
    request = StreamGoldenRequest(
        suite=suite.name, kind=KINDS[noun], approval=approval_named(state), filter=case_filter(select)
    )
    rows, total = [], 0
    async with connect(settings) as api:
        async for entry in _entries(api, request):
            total += 1
            rows += [_row(entry)] * (total <= limit)
    headings = (
        ["Id", "State", "Persona", "Type", "Scope", "Input"]
        if noun == "case"
        else ["Name", "State", "Background", "Style"]
    )
    if rows:
        show_table(headings, rows)
    say(
        f"{counted(total, noun)} in version {request.version} of the golden set"
        + (f"; --limit shows more than {limit}." if total > limit else ".")
    )
    if suite.cases if noun == "case" else suite.personas:
        say(f"The suite's own {noun}s count too, as approved.")
    return Exit.DONE


async def export_entries(
    settings: Settings,
    path: Path,
    noun: str,
    file: Path,
    state: str,
    version: int,
    select: Selectors = EVERY_CASE,
) -> Exit:
    check_export_path(file)
    request = StreamGoldenRequest(
        suite=read_suite(path).suite.name,
        kind=KINDS[noun],
        version=version,
        approval=approval_named(state),
        filter=case_filter(select),
    )
    with closing(Spool(GoldenEntry)) as entries:
        async with connect(settings) as api:
            async for entry in _entries(api, request):
                entries.append(entry)
        count = (write_cases if noun == "case" else write_personas)(file, entries)
    say(f"Wrote {counted(count, noun)} of version {request.version} to {file}.")
    say(
        "Next: edit it, its state column too, then: "
        f"jurybox {noun}s import {shlex.quote(str(path))} {shlex.quote(str(file))}"
    )
    return Exit.DONE


async def import_entries(
    settings: Settings, path: Path, noun: str, file: Path, columns: list[str] | None, sample: int = 0
) -> Exit:
    suite = read_suite(path).suite
    if noun == "case":
        of_cases = {
            ours: theirs
            for ours, theirs in suite.columns.items()
            if ours.partition(".")[0] not in _NOT_OF_CASES
        }
        entries = read_cases(file, of_cases | column_names(columns))
    else:
        entries = read_personas(file, column_names(columns))
    async with connect(settings) as api:
        imported = await api.import_golden(
            golden_upload(suite.name, _sampled(entries, sample) if sample else entries)
        )
    return _show_change(imported.change, noun)


async def decide(
    settings: Settings,
    path: Path,
    noun: str,
    state: str,
    names: list[str] | None,
    everything: bool,
    select: Selectors = EVERY_CASE,
) -> Exit:
    selection = case_filter(select)
    if bool(names) == bool(everything or selection.conditions):
        raise InputError(f"Either name the {noun}s, or choose among the pending ones, as with --all.")
    request = ApproveGoldenRequest(
        suite=read_suite(path).suite.name,
        kind=KINDS[noun],
        names=names,
        filter=selection,
        approval=approval_named(state),
    )
    async with connect(settings) as api:
        change = (await api.approve_golden(request)).change
    say(
        f"{state.capitalize()} {counted(change.changed, noun)}. "
        f"The golden set is at version {change.version}."
    )
    if not (names or change.changed):
        options = "--all, --tag, --locale and --where choose" if noun == "case" else "--all chooses"
        say(
            f"{options} only among pending {noun}s, and none matched. Name any others, as in: "
            f"jurybox {noun}s {VERBS[state]} {shlex.quote(str(path))} {'ID' if noun == 'case' else 'NAME'}"
        )
    elif (noun, state) == ("persona", "rejected"):
        say("A rejected persona's cases are left out of runs too. Approving it brings them back.")
    return Exit.DONE


async def edit(settings: Settings, path: Path, noun: str, name: str, values: dict[str, str | None]) -> Exit:
    given = {field: value for field, value in values.items() if value is not None}
    if not given:
        raise InputError(f"Say what to change: {', '.join(f'--{field}' for field in values)}.")
    request = StreamGoldenRequest(suite=read_suite(path).suite.name, kind=KINDS[noun])
    async with connect(settings) as api:
        found = [
            entry async for entry in _entries(api, request) if name == (entry.record.id or entry.persona.name)
        ]
        if not found:
            raise NotFoundError(
                f"The golden set has no {noun} {name!r}. `jurybox {noun}s list` shows what it has."
            )
        for field, value in given.items():
            setattr(found[0].record if noun == "case" else found[0].persona, field, value)
        found[0].place = f"The {noun} {name}"
        return _show_change((await api.import_golden(golden_upload(request.suite, found))).change, noun)


async def _entries(api: Api, request: StreamGoldenRequest) -> AsyncIterator[GoldenEntry]:
    """Sets the request's version to the one that is read."""
    async for part in api.stream_golden(request):
        request.version = part.version
        for entry in part.entries:
            yield entry


def _row(entry: GoldenEntry) -> list[str]:
    case, persona, state = entry.record, entry.persona, APPROVALS[entry.approval]
    if entry.HasField("persona"):
        return [persona.name, state, persona.background, persona.style]
    return [
        case.id,
        state,
        *(case.fields.get(name, "") for name in ("persona", "type", "scope")),
        clipped(case.input),
    ]


def _sampled(entries: Iterator[GoldenEntry], size: int) -> list[GoldenEntry]:
    """A reservoir, since files of personas run to millions of rows."""
    kept = list(islice(entries, size))
    for seen, entry in enumerate(entries, size + 1):
        if (place := random.randrange(seen)) < size:
            kept[place] = entry
    return kept


def _show_change(change: GoldenChange, noun: str) -> Exit:
    say(
        f"Added {counted(change.added, noun)}, "
        f"changed {change.changed:,} and left {change.unchanged:,} as they were."
    )
    say(f"The golden set is at version {change.version}.")
    return Exit.DONE
