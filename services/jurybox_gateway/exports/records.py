"""A run's results as a file of records, which an audit reads back."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

from jurybox.api import Api
from jurybox.phrases import word_for
from jurybox.records import write_records
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.item_pb2 import Item, ItemStatus
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamItemsRequest


async def all_items(api: Api, run_id: str, revision: int) -> AsyncIterator[Item]:
    async for part in api.stream_items(StreamItemsRequest(run_id=run_id, revision=revision)):
        for item in part.items:
            yield item


async def write_results(api: Api, run_id: str, revision: int, file: Path) -> int:
    return await write_spooled(file, (_result(item) async for item in all_items(api, run_id, revision)))


async def write_spooled(file: Path, records: AsyncIterator[Record]) -> int:
    with closing(Spool(Record)) as spool:
        async for record in records:
            spool.append(record)
        return await asyncio.to_thread(write_records, file, spool)


def _result(item: Item) -> Record:
    record = item.record
    record.MergeFrom(Record(rubric=item.rubric, human=item.human, chosen=item.chosen))
    for vote in item.votes:
        if vote.orders:
            record.orders[vote.judge].ab, record.orders[vote.judge].ba = (each.label for each in vote.orders)
        else:
            record.judges[vote.judge] = vote.label
    reasons = {f"reason.{vote.judge}": vote.reason or vote.failure.message for vote in item.votes}
    problems = "\n".join(
        [*(f"{check.name}: {check.reason}" for check in item.checks), item.failure.message]
    ).strip()
    status = word_for(ItemStatus, item.status)
    details = {"result": item.label, "status": status, "problems": problems, **reasons}
    record.fields.update({name: value for name, value in details.items() if value})
    return record
