"""report.html, report.json and items.jsonl. Each appears whole or not at all."""

from pathlib import Path

import orjson
from google.protobuf.json_format import MessageToDict

from jurybox.api import Api
from jurybox.saving import replacing
from jurybox_gateway.exports.item_lines import item_line
from jurybox_gateway.exports.records import all_items
from jurybox_gateway.pages.report import ReportPage
from jurybox_proto.report_pb2 import Report

PAGE, DATA, ITEMS = REPORT_FILES = "report.html", "report.json", "items.jsonl"


async def write_report_files(api: Api, report: Report, folder: Path, *names: str) -> None:
    """The items are read once, however many of the files need them."""
    page = ReportPage(report)
    items = all_items(api, report.run_id, report.revision)
    if ITEMS in names:
        judges = {rubric.name: sorted(card.name for card in rubric.judges) for rubric in report.rubrics}
        with replacing(folder / ITEMS) as file:
            async for item in items:
                if PAGE in names:
                    page.add(item)
                file.write(item_line(item, judges.get(item.rubric, [])))
    elif PAGE in names:
        async for item in items:
            page.add(item)
    if PAGE in names:
        page.write(folder / PAGE)
    if DATA in names:
        data = MessageToDict(
            report, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
        layout = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
        with replacing(folder / DATA) as file:
            file.write(orjson.dumps(data, option=layout))
