"""One case in full, and what an editor can do with it."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response

from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox.selection import dimension_tags
from jurybox_gateway.pages.case_view import CaseViewer, ItemView
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.results.folding import protects_a_sample
from jurybox_gateway.web.results.reading import LARGEST_NUMBER, RevisionNumber, read
from jurybox_gateway.web.visit import AsEditor, AsViewer, Text, Visit
from jurybox_proto import item_pb2
from jurybox_proto import review_pb2 as review
from jurybox_proto.browsing_pb2 import CaseItem, GetCaseRequest
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, Run

router = APIRouter(prefix="/runs/{run_id}/items/{position}")
Position = Annotated[int, Path(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]


@dataclass(frozen=True)
class Hearing:
    """The case under one rubric."""

    entry: CaseItem
    view: ItemView
    takes_labels: bool
    history: review.ListLabelHistoryResponse
    # The latest label that stands, if it was given after the report was made.
    newer_label: str

    @property
    def human_label(self) -> str:
        item = self.entry.item
        return self.newer_label or (item.label if item.status == item_pb2.ITEM_STATUS_HUMAN else "")


def _posted_item(run_id: str, position: Position, rubric: Text = "") -> review.ItemName:
    return review.ItemName(run_id=run_id, position=position, rubric=rubric)


Posted = Annotated[review.ItemName, Depends(_posted_item)]


@router.get("")
async def case(visit: AsViewer, run_id: str, position: Position, revision: RevisionNumber = 0) -> Response:
    return await _case_page(visit, run_id, position, revision, refused={})


@router.post("/label")
async def override(visit: AsEditor, name: Posted, label: Text = "", note: Text = "") -> Response:
    note = note.replace("\r\n", "\n").strip()
    desk = review.Desk(run_id=name.run_id, reviewer=visit.person.name)
    try:
        if not label:
            raise InputError("Choose one of the options.")
        await visit.api.give_label(review.GiveLabelRequest(desk=desk, name=name, label=label, note=note))
    except InputError as error:
        refused = {"rubric": name.rubric, "label": label, "note": note, "error": str(error)}
        return await _case_page(visit, name.run_id, name.position, 0, refused)
    return _back(visit, name, "Your label is saved. It decides this item, and tests no judge.")


@router.post("/regression")
async def keep_regression(visit: AsEditor, name: Posted, judge: Text) -> Response:
    kept = await visit.api.keep_regression(review.KeepRegressionRequest(name=name, judge=judge))
    total = counted(kept.items, "regression item")
    return _back(visit, name, f"Kept. Every later version of {judge} is tested on its {total}.")


@router.post("/golden")
async def keep_golden(visit: AsEditor, name: Posted) -> Response:
    await visit.api.keep_golden(review.KeepGoldenRequest(name=name))
    return _back(visit, name, "The case is in the golden set, with the tag “regression”.")


def _back(visit: Visit, name: review.ItemName, notice: str) -> Response:
    return visit.redirect(with_query(f"/runs/{name.run_id}/items/{name.position}", open=name.rubric), notice)


async def _case_page(
    visit: Visit, run_id: str, position: int, revision: int, refused: dict[str, str]
) -> Response:
    reading = await read(visit, run_id, revision)
    report = reading.report or Report()
    found = await visit.api.get_case(
        GetCaseRequest(run_id=run_id, revision=report.revision, position=position)
    )
    viewer, record = CaseViewer(report), found.items[0].item.record
    entries = [entry for entry in found.items if entry.item.rubric]
    histories = await asyncio.gather(*(_history(visit, reading.run, entry.item) for entry in entries))
    hearings = []
    for entry, history in zip(entries, histories, strict=True):
        item = entry.item
        item.record.locale = record.locale  # the judges' standing depends on it
        newer = _newer_label(history, report)
        hearings.append(Hearing(entry, viewer.item(item), _takes_labels(reading.run, item), history, newer))
    return visit.page(
        "results/case.html",
        400 if refused else 200,
        reading=reading,
        first=found.items[0].item,
        checks=found.checks,
        tags=[*record.tags, *dimension_tags(record)],
        hearings=hearings,
        folded=any(entry.awaits_label for entry in entries) and await protects_a_sample(visit, reading),
        viewer=viewer,
        refused=refused,
    )


def _takes_labels(run: Run, item: item_pb2.Item) -> bool:
    answered = item.position >= 0 and not item.HasField("failure")
    return run.kind != RUN_KIND_AUDIT and answered and item.status != item_pb2.ITEM_STATUS_STOPPED


async def _history(visit: Visit, run: Run, item: item_pb2.Item) -> review.ListLabelHistoryResponse:
    if not _takes_labels(run, item):
        return review.ListLabelHistoryResponse()
    name = review.ItemName(run_id=run.id, position=item.position, rubric=item.rubric)
    return await visit.api.list_label_history(review.ListLabelHistoryRequest(name=name))


def _newer_label(history: review.ListLabelHistoryResponse, report: Report) -> str:
    newer = [
        each.label
        for each in history.labels
        if each.create_time.ToMicroseconds() > report.create_time.ToMicroseconds()
        and not (each.replaced or each.set_aside or each.HasField("undo_time"))
    ]
    return newer[-1] if newer else ""
