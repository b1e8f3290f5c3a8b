"""export: a run's responses or results, or a suite's labels, as a file of records."""

from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

from jurybox.api import Api
from jurybox.phrases import counted, word_for
from jurybox.records import write_records
from jurybox.suite.file import read_suite
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.sheets import check_export_path
from jurybox_cli.terminal import say
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.item_pb2 import Item, ItemStatus
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamItemsRequest, StreamLabelsRequest
from jurybox_runtime.settings import Settings


async def export_results(settings: Settings, file: Path, run_id: str, revision: int) -> Exit:
    async with connect(settings) as api:
        count = await _write(file, (_result(item) async for item in _items(api, run_id, revision)))
    say(f"Wrote {counted(count, 'row')} to {file}, one for each case and rubric. `jurybox audit` reads it.")
    return Exit.DONE


async def export_responses(settings: Settings, file: Path, run_id: str, revision: int) -> Exit:
    async def once_each(items: AsyncIterator[Item]) -> AsyncIterator[Record]:
        last = ""
        async for item in items:
            if item.key != last:
                yield item.record
            last = item.key

    async with connect(settings) as api:
        count = await _write(file, once_each(_items(api, run_id, revision)))
    say(f"Wrote {counted(count, 'case')} to {file}, with their responses. A `recorded:` target reads it.")
    return Exit.DONE


async def export_labels(settings: Settings, path: Path, file: Path) -> Exit:
    request = StreamLabelsRequest(suite=read_suite(path).suite)
    async with connect(settings) as api:
        count = await _write(
            file, (record async for part in api.stream_labels(request) for record in part.records)
        )
    say(f"Wrote {counted(count, 'labelled row')} to {file}. A suite's `calibration:` reads it.")
    return Exit.DONE


async def _items(api: Api, run_id: str, revision: int) -> AsyncIterator[Item]:
    async for part in api.stream_items(StreamItemsRequest(run_id=run_id, revision=revision)):
        for item in part.items:
            yield item


async def _write(file: Path, records: AsyncIterator[Record]) -> int:
    check_export_path(file)
    with closing(Spool(Record)) as spool:
        async for record in records:
            spool.append(record)
        return write_records(file, spool)


def _result(item: Item) -> Record:
    record = item.record
    record.MergeFrom(
        Record(rubric=item.rubric, human=item.human, judges={vote.judge: vote.label for vote in item.votes})
    )
    record.chosen = item.chosen
    reasons = {f"reason.{vote.judge}": vote.reason or vote.failure.message for vote in item.votes}
    problems = "\n".join(
        [*(f"{check.name}: {check.reason}" for check in item.checks), item.failure.message]
    ).strip()
    status = word_for(ItemStatus, item.status)
    details = {"result": item.label, "status": status, "problems": problems, **reasons}
    record.fields.update({name: value for name, value in details.items() if value})
    return record
