"""Sheets for people to label."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from jurybox.api import Api
from jurybox.records import write_records
from jurybox.records.pairs import is_pair, turned_round
from jurybox.suite.scopes import task_for
from jurybox.suite.settled import PAIRWISE
from jurybox_core.orders import shown_turned
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.record_pb2 import CHOSEN_RANDOM, CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import Report, RubricResult
from jurybox_proto.service_pb2 import SELECTION_REVIEW, SELECTION_SAMPLE, StreamItemsRequest
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.content import item_key

ANONYMOUS = "reviewer"
Rubrics = Mapping[str, Rubric | RubricResult]


async def write_run_sheet(
    api: Api, report: Report, path: Path, *, review: bool = False, more: int = 0, reviewer: str = ANONYMOUS
) -> int:
    """Returns the number of rows. With none, no file is written."""
    selection, chosen = (SELECTION_REVIEW, CHOSEN_REVIEW) if review else (SELECTION_SAMPLE, CHOSEN_RANDOM)
    request = StreamItemsRequest(run_id=report.run_id, revision=report.revision, selection=selection)
    with closing(Spool(Record)) as rows:
        async for part in api.stream_items(request):
            for item in part.items:
                item.record.MergeFrom(Record(item=item.key, rubric=item.rubric, chosen=chosen))
                rows.append(item.record)
        return len(rows) and await asyncio.to_thread(
            write_sheet, path, rows, {rubric.name: rubric for rubric in report.rubrics}, reviewer
        )


def write_sheet(path: Path, rows: Iterable[Record], rubrics: Rubrics, reviewer: str) -> int:
    column = f"human.{reviewer}"
    options = list(dict.fromkeys(option for rubric in rubrics.values() for option in rubric.options))
    pairwise = {rubric.mode == PAIRWISE for rubric in rubrics.values()}
    said = ["response"] * (False in pairwise) + ["response_a", "response_b"] * (True in pairwise)
    first = ["rubric", "criteria", "options", "input", *said, column]
    return write_records(path, _with_instructions(rows, rubrics), first=first, choices={column: options})


def _with_instructions(rows: Iterable[Record], rubrics: Rubrics) -> Iterator[Record]:
    for row in rows:
        rubric = rubrics[row.rubric]
        for name in ("latency_ms", "tags", "fields", "expected", "expected_calls", "scenario"):
            row.ClearField(name)
        described = [
            f"{option}: {rubric.descriptions[option]}" if option in rubric.descriptions else option
            for option in rubric.options
        ]
        row.fields.update(
            criteria="\n\n".join(filter(None, [task_for(rubric.scope, row), rubric.criteria])),
            options=("\n" if rubric.descriptions else " / ").join(described),
        )
        yield turned_round(row) if is_pair(row) and shown_turned(item_key(row)) else row
