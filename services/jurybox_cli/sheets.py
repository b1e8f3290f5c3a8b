"""Sheets for people to label."""

from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox.records import read_records, write_records
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import CHOSEN_RANDOM, CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import Report
from jurybox_proto.service_pb2 import SELECTION_REVIEW, SELECTION_SAMPLE, StreamItemsRequest

ANONYMOUS = "reviewer"


def holds_work(path: Path) -> bool:
    """Whether writing over the file could lose someone's labels, or anything else."""
    try:
        return path.exists() and any(
            row.human or row.adjudicated or not row.item for row in read_records(path)
        )
    except InputError:
        return True


def free_sheet_path(out: Path) -> Path:
    names = (f"to-label{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    return next(out / name for name in names if not holds_work(out / name))


async def write_sheet(
    api: Api, report: Report, path: Path, *, review: bool = False, more: int = 0, reviewer: str = ANONYMOUS
) -> int:
    """Returns the number of rows. With none, no file is written."""
    selection = SELECTION_REVIEW if review else SELECTION_SAMPLE
    request = StreamItemsRequest(
        run_id=report.run_id, revision=report.revision, selection=selection, more=more
    )
    with closing(Spool(Item)) as items:
        async for part in api.stream_items(request):
            for item in part.items:
                items.append(item)
        if not len(items):
            return 0
        column = f"human.{reviewer}"
        options = list(dict.fromkeys(option for rubric in report.rubrics for option in rubric.options))
        first = ["id", "rubric", "criteria", "options", "input", "response", column]
        return write_records(path, _rows(items, report, review), first=first, choices={column: options})


def _rows(items: Spool[Item], report: Report, review: bool) -> Iterator[Record]:
    rubrics = {rubric.name: rubric for rubric in report.rubrics}
    for item in items:
        row, rubric = item.record, rubrics[item.rubric]
        for name in ("latency_ms", "tags", "fields", "expected"):
            row.ClearField(name)
        row.MergeFrom(
            Record(item=item.key, rubric=item.rubric, chosen=CHOSEN_REVIEW if review else CHOSEN_RANDOM)
        )
        row.fields.update(criteria=rubric.criteria, options=" / ".join(rubric.options))
        yield row
