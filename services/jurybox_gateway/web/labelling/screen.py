"""Filling the labelling screen, whole or as the fragment that its script swaps in."""

from typing import NamedTuple

from fastapi import Response

from jurybox.phrases import word_for
from jurybox_gateway.web.fetching import generation_of
from jurybox_gateway.web.labelling import words
from jurybox_gateway.web.labelling.marking import Marked, marked
from jurybox_gateway.web.labelling.queues import Waiting, address, has_work, queues_for
from jurybox_gateway.web.visit import Visit
from jurybox_proto.review_pb2 import Assignment, AssistanceState, Desk, ItemName, TakeItemResponse
from jurybox_proto.run_pb2 import RUN_KIND_PLANTING, RUN_STATE_RUNNING, Run

NOTE_LIMIT = 4000


class Shown(NamedTuple):
    key: str
    pair: bool
    options: list[words.Option]
    marks: Marked
    assistance: str
    reason: str
    # What to say when the rubric is not that of the item before.
    change: str


class Rest(NamedTuple):
    kind: str
    next: Waiting | None
    remarks: list[str]


class Refusal(NamedTuple):
    """A step that the server would not take, with what the reviewer had typed."""

    problem: str
    name: ItemName
    note: str


def wants_fragment(visit: Visit) -> bool:
    return "X-Fragment" in visit.request.headers


async def screen(
    visit: Visit,
    desk: Desk,
    step: TakeItemResponse,
    *,
    run: Run | None = None,
    before: ItemName | None = None,
    refusal: Refusal | None = None,
    outcome: str = "",
    status: int = 200,
) -> Response:
    """`before` is the item that the screen showed until now, where that is known."""
    # From here on the queue is named, since a label without one would be an override.
    desk.kind = desk.kind or step.queue.kind
    item = step.assignment
    shown = _shown(item, before or step.last.name) if step.HasField("assignment") else None
    same_item = refusal is not None and refusal.name == item.name
    title, purpose = words.QUEUES.get(desk.kind, words.NO_QUEUE)
    return visit.page(
        "labelling/desk.html" if wants_fragment(visit) else "labelling/screen.html",
        status,
        desk=desk,
        step=step,
        shown=shown,
        rest=None if shown else await _rest(visit, desk, step, run or Run()),
        title=title,
        purpose=purpose,
        announcement=_announcement(step, shown, refusal),
        problem=refusal.problem if refusal else "",
        note=refusal.note if refusal and same_item else item.note,
        stray_note=refusal.note if refusal and not same_item else "",
        note_limit=NOTE_LIMIT,
        outcome=outcome,
        address=address,
        words=words,
    )


def _shown(item: Assignment, before: ItemName) -> Shown:
    change = ""
    if before.rubric and before.rubric != item.name.rubric:
        change = (
            "Same response, different rubric" if before.position == item.name.position else "Different rubric"
        )
    return Shown(
        key=f"{item.name.run_id}/{item.name.position}/{item.name.rubric}",
        pair=item.record.HasField("response_a"),
        options=words.options(item.rubric),
        marks=marked(item.record, item.assistance.highlights),
        assistance=word_for(AssistanceState, item.assistance.state),
        reason=words.REASONS.get(item.reason, ""),
        change=change,
    )


async def _rest(visit: Visit, desk: Desk, step: TakeItemResponse, run: Run) -> Rest:
    others = [
        each
        for each in await queues_for(visit, rubric=desk.rubric, locale=desk.locale)
        if has_work(each.queue, desk.rubric, desk.locale)
        and (each.queue.run_id, each.queue.kind) != (desk.run_id, desk.kind)
    ]
    following = others[0] if others else None
    if has_work(step.queue, desk.rubric, desk.locale):
        return Rest("held", following, [])
    if step.queue.total:
        return Rest("skipped" if step.queue.skipped else "done", following, [])
    if run.state == RUN_STATE_RUNNING:
        return Rest("preparing", following, [])
    planted = run.kind == RUN_KIND_PLANTING and visit.may("editor")
    return Rest("empty", following, await _why_nothing_was_planted(visit, run) if planted else [])


async def _why_nothing_was_planted(visit: Visit, run: Run) -> list[str]:
    if run.state_reason:
        return [run.state_reason]
    generation = await generation_of(visit, run.id)
    return ["No failure was planted.", *generation.notes, *generation.shortfall]


def _announcement(step: TakeItemResponse, shown: Shown | None, refusal: Refusal | None) -> str:
    """What a screen reader says once the script has swapped the screen."""
    if refusal:
        return f"Not saved. {refusal.problem}"
    progress = f"{step.queue.done:,} of {step.queue.total:,} done."
    if shown is None:
        return f"{progress} There is no next item."
    item = step.assignment
    rubric = f"{shown.change or 'Rubric'}: {words.spoken(item.rubric.name)}."
    return f"{progress} {rubric} The user says: {item.record.input[:200]}"
