"""generate, personas generate and plant: the commands that have a model write test material."""

import shlex
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from jurybox.api import Api
from jurybox.phrases import counted
from jurybox.records import write_records, write_rows
from jurybox.suite.file import SuiteFile, read_suite
from jurybox.suite.settled import settled
from jurybox_cli.cases_file import check_replaceable
from jurybox_cli.connection import connect, one_at_a_time
from jurybox_cli.orders import carried_out, show_effort
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_cli.sheets import check_sheet_path
from jurybox_cli.terminal import say
from jurybox_gateway.exports.sheets import write_sheet
from jurybox_proto.generation_pb2 import CaseOrder, Generation, Order, PlantingOrder
from jurybox_proto.service_pb2 import PlanCasesRequest
from jurybox_proto.suite_pb2 import Generator, Suite
from jurybox_runtime.settings import Settings


async def generate(
    settings: Settings,
    path: Path,
    count: int,
    out: Path,
    dry_run: bool,
    approve: bool,
    fresh: bool,
    model: str,
    max_spend: float | None,
    scenarios: bool,
) -> Exit:
    file, cases = read_suite(path), out / "cases.jsonl"
    file.suite.MergeFrom(Suite(generator=Generator(model=model), max_spend=max_spend))
    check_writable(out)
    if dry_run:
        async with connect(settings) as api:
            return await _write_plan(api, file, count, out)
    order = Order(cases=CaseOrder(count=count, approve=approve, scenarios=scenarios))
    async with one_at_a_time(settings, file.suite.name, "generate"), connect(settings) as api:
        await check_replaceable(api, file, cases)
        async with carried_out(settings, api, file, order, fresh=fresh) as made:
            out.mkdir(parents=True, exist_ok=True)
            write_records(cases, made.records)
    generation, suite = made.generation, shlex.quote(str(path))
    _show_personas(generation)
    if generation.sources:
        write_rows(out / "sources.jsonl", map(MessageToDict, generation.sources))
        say(
            f"Background came from {counted(len(generation.sources), 'web page')}, "
            f"listed in {out / 'sources.jsonl'}."
        )
    show_effort(generation)
    if not generation.written:
        say("No case could be written. Next: try a stronger model, with --model NAME.", "bold yellow")
        return Exit.NO_ANSWER_YET
    state = "approved" if approve else "pending"
    say(
        f"Wrote {counted(generation.written, 'scenario' if scenarios else 'case')} to {cases}. "
        f"They are {state} in version {generation.version} of the golden set."
    )
    if approve:
        say(f"Next: jurybox run {suite} --out out")
    else:
        say(
            f"Next: read them, reject any with `jurybox cases reject {suite} ID`, then: "
            f"jurybox cases approve {suite} --all"
        )
    return Exit.DONE


async def generate_personas(
    settings: Settings, path: Path, count: int | None, approve: bool, model: str
) -> Exit:
    file = read_suite(path)
    file.suite.generator.MergeFrom(Generator(model=model, personas=count))
    async with (
        connect(settings) as api,
        carried_out(settings, api, file, Order(cases=CaseOrder(approve=approve))) as made,
    ):
        _show_personas(made.generation)
        show_effort(made.generation)
    suite = shlex.quote(str(path))
    say(
        f"Next: jurybox generate {suite} --count 50 --out out"
        if approve
        else f"Next: jurybox personas approve {suite} --all"
    )
    return Exit.DONE


async def plant(
    settings: Settings,
    path: Path,
    sheet: Path,
    run_id: str,
    rubric: str,
    count: int,
    reviewer: str,
    model: str,
) -> Exit:
    file = read_suite(path)
    file.suite.generator.MergeFrom(Generator(model=model))
    check_sheet_path(sheet)
    order = Order(planting=PlantingOrder(run_id=run_id, rubric=rubric, count=count))
    async with connect(settings) as api, carried_out(settings, api, file, order) as made:
        if not made.generation.wanted:
            reason = (
                " ".join(made.generation.notes)
                or "Each rubric has ten labelled failures. --count plants more."
            )
            say(f"Nothing was planted. {reason}")
            return Exit.DONE
        show_effort(made.generation)
        if not made.generation.written:
            say("No failure could be planted. Next: try a stronger model, with --model NAME.", "bold yellow")
            return Exit.NO_ANSWER_YET
        rows = write_sheet(
            sheet, made.records, {each.name: each for each in settled(file.suite).rubrics}, reviewer
        )
    say(
        f"Wrote {counted(rows, 'row')} to {sheet}, "
        f"with {counted(made.generation.written, 'planted response')} among them. "
        "Nothing in it says which."
    )
    say(
        f"Next: have its human.{reviewer} column filled in, then: "
        f"jurybox labels import {shlex.quote(str(sheet))}"
    )
    return Exit.DONE


async def _write_plan(api: Api, file: SuiteFile, count: int, out: Path) -> Exit:
    file.check_documents_exist()
    parts = [part async for part in api.plan_cases(PlanCasesRequest(suite=file.suite, count=count))]
    out.mkdir(parents=True, exist_ok=True)
    keys = ("persona", "type", "scope", "style", "locale")
    planned = write_rows(
        out / "plan.jsonl",
        ({key: getattr(case, key) for key in keys} for part in parts for case in part.cases),
    )
    say(f"Planned {counted(planned, 'case')} in {out / 'plan.jsonl'}. No model was called.")
    say("Next: repeat this command without --dry-run.")
    return Exit.DONE


def _show_personas(generation: Generation) -> None:
    if generation.new_personas:
        say(f"Wrote {counted(len(generation.personas), 'persona')}:")
        for persona in generation.personas:
            say(f"  {persona.name}. {persona.background} {persona.style}")
