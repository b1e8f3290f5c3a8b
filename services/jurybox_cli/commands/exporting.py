"""export: a run's responses or results, or a suite's labels, as a file of records."""

from collections.abc import AsyncIterator
from pathlib import Path

from jurybox.phrases import counted
from jurybox.suite.file import read_suite
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.sheets import check_export_path
from jurybox_cli.terminal import say
from jurybox_gateway.exports.records import all_items, write_results, write_spooled
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import Record
from jurybox_proto.service_pb2 import StreamLabelsRequest
from jurybox_runtime.settings import Settings


async def export_results(settings: Settings, file: Path, run_id: str, revision: int) -> Exit:
    check_export_path(file)
    async with connect(settings) as api:
        count = await write_results(api, run_id, revision, file)
    say(f"Wrote {counted(count, 'row')} to {file}, one for each case and rubric. `jurybox audit` reads it.")
    return Exit.DONE


async def export_responses(settings: Settings, file: Path, run_id: str, revision: int) -> Exit:
    async def once_each(items: AsyncIterator[Item]) -> AsyncIterator[Record]:
        last = ""
        async for item in items:
            if item.key != last:
                yield item.record
            last = item.key

    check_export_path(file)
    async with connect(settings) as api:
        count = await write_spooled(file, once_each(all_items(api, run_id, revision)))
    say(f"Wrote {counted(count, 'case')} to {file}, with their responses. A `recorded:` target reads it.")
    return Exit.DONE


async def export_labels(settings: Settings, path: Path, file: Path) -> Exit:
    request = StreamLabelsRequest(suite=read_suite(path).suite)
    check_export_path(file)
    async with connect(settings) as api:
        count = await write_spooled(
            file, (record async for part in api.stream_labels(request) for record in part.records)
        )
    say(f"Wrote {counted(count, 'labelled row')} to {file}. A suite's `calibration:` reads it.")
    return Exit.DONE
