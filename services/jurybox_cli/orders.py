"""Having the generator carry out an order, and fetching what it made."""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from jurybox.api import Api, run_upload
from jurybox.errors import JuryboxError
from jurybox.phrases import counted, dollars
from jurybox.suite.file import SuiteFile
from jurybox_cli.progress import REPEAT, see_through
from jurybox_cli.terminal import age, say
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.generation_pb2 import Generation, Order
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RunSpec
from jurybox_proto.service_pb2 import StreamGenerationRequest
from jurybox_runtime.settings import Settings


@dataclass(frozen=True)
class Made:
    generation: Generation
    records: Iterable[Record]


@asynccontextmanager
async def carried_out(
    settings: Settings, api: Api, file: SuiteFile, order: Order, *, fresh: bool = False
) -> AsyncIterator[Made]:
    spec, tunes = RunSpec(suite=file.suite, order=order), order.HasField("tuning")
    cases, documents = (
        (file.cases_so_far(), file.documents()) if tunes or order.HasField("cases") else ((), ())
    )
    labels = file.records_if_named(file.suite.calibration) if tunes else ()
    submitted = await api.submit_run(
        run_upload(spec, cases, calibration=labels, documents=documents, fresh=fresh)
    )
    if submitted.resumed:
        say(f"Resuming run {submitted.run.id}, which began {age(submitted.run.create_time.seconds)} ago.")
    run = await see_through(settings, api, submitted.run)
    if run.state != RUN_STATE_FINISHED:
        raise JuryboxError(f"{run.state_reason}\nNext: {REPEAT}. It keeps what is already written.")
    generation = Generation()
    with closing(Spool(Record)) as records:
        async for part in api.stream_generation(StreamGenerationRequest(run_id=run.id)):
            generation.MergeFrom(part.generation)
            for record in part.records:
                records.append(record)
        yield Made(generation, records)


def show_effort(generation: Generation) -> None:
    if generation.turned_down:
        say(f"Drafts that were turned down: {_reasons(generation.turned_down)}.")
    if generation.shortfall:
        missing = generation.wanted - generation.written
        say(
            (
                f"Shortfall: {missing:,} of {generation.wanted:,} could not be written: "
                f"{_reasons(generation.shortfall)}."
            ),
            "bold yellow",
        )
    for note in generation.notes:
        say(f"Note: {note}", "dim")
    say(
        f"{counted(generation.calls, 'model call')}. Cost: "
        f"{dollars(generation.usd if generation.HasField('usd') else None)}."
    )


def _reasons(counts: Mapping[str, int]) -> str:
    commonest = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:5]
    return ", ".join(f"{reason.rstrip('.')} ({count:,})" for reason, count in commonest)
