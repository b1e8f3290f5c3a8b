"""What a reviewer does at a queue: take an item, label it, skip it, undo."""

from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Form, Query, Response

from jurybox.errors import InputError, NotFoundError
from jurybox.phrases import counted
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.fetching import run_of
from jurybox_gateway.web.labelling import words
from jurybox_gateway.web.labelling.queues import QueueName, address, desk_of
from jurybox_gateway.web.labelling.screen import Refusal, screen, wants_fragment
from jurybox_gateway.web.visit import AsEditor, AsReviewer, Text, Visit
from jurybox_proto import review_pb2 as review
from jurybox_proto.review_pb2 import Desk, ItemName, TakeItemRequest, TakeItemResponse

router = APIRouter(prefix="/review/{run_id}")
T = TypeVar("T")
Moved = review.GiveLabelResponse | review.SkipItemResponse | review.UndoLabelResponse
Position = Annotated[int, Form(ge=0, lt=2**31)]


async def _named_desk(
    visit: AsReviewer, run_id: str, queue: QueueName, rubric: str = "", locale: str = ""
) -> Desk:
    return desk_of(visit, run_id, queue, rubric, locale)


async def _posted_item(run_id: str, position: Position, under: Text) -> ItemName:
    return ItemName(run_id=run_id, position=position, rubric=under)


AtDesk = Annotated[Desk, Depends(_named_desk)]
Posted = Annotated[ItemName, Depends(_posted_item)]


@router.get("")
async def next_item(
    visit: AsReviewer, run_id: str, queue: QueueName | None = None, rubric: str = "", locale: str = ""
) -> Response:
    desk = desk_of(visit, run_id, queue, rubric, locale)
    # Read first, so that a run which ends meanwhile is not taken for one that ended with no items.
    run = await run_of(visit, run_id)
    try:
        step = await _take(visit, desk)
    except NotFoundError:  # it has nothing to label yet, or not under that rubric
        step = TakeItemResponse()
    return await screen(visit, desk, step, run=run)


@router.post("/label")
async def give_label(visit: AsReviewer, desk: AtDesk, name: Posted, label: Text, note: Text = "") -> Response:
    note = note.replace("\r\n", "\n").strip()
    request = review.GiveLabelRequest(desk=desk, name=name, label=label, note=note)
    return await _move(visit, desk, name, visit.api.give_label(request), note)


@router.post("/skip")
async def skip(visit: AsReviewer, desk: AtDesk, name: Posted) -> Response:
    return await _move(visit, desk, name, visit.api.skip_item(review.SkipItemRequest(desk=desk, name=name)))


@router.post("/undo")
async def undo(visit: AsReviewer, desk: AtDesk, name: Posted, showing: Text = "") -> Response:
    # The rubric that was on the screen, so that going back to another is as plain as going on to one.
    before = ItemName(position=-1, rubric=showing)
    request = review.UndoLabelRequest(desk=desk, name=name)
    return await _move(visit, desk, before, visit.api.undo_label(request))


@router.post("/skipped")
async def return_to_skipped(visit: AsReviewer, desk: AtDesk) -> Response:
    step = await visit.api.take_item(TakeItemRequest(desk=desk, skipped=True))
    return await screen(visit, desk, step) if wants_fragment(visit) else visit.redirect(address(desk))


@router.get("/assistance")
async def assistance(
    visit: AsReviewer, desk: AtDesk, position: Annotated[int, Query(ge=0, lt=2**31)], under: str
) -> Response:
    """The screen again, once the assistant has answered."""
    found = await _assistance(visit, ItemName(run_id=desk.run_id, position=position, rubric=under))
    if found.state == review.ASSISTANCE_STATE_PENDING:
        return Response(status_code=204)
    return await screen(visit, desk, await _take(visit, desk))


@router.post("/suggestion")
async def show_suggestion(visit: AsReviewer, desk: AtDesk, name: Posted) -> Response:
    def view(found: review.Assistance) -> str:
        if not found.label:
            return "The assistant has no view of that item."
        return f"The assistant would have said “{words.spoken(found.label)}”. {found.reason}"

    return await _stay(visit, desk, _assistance(visit, name), view)


@router.post("/regression")
async def keep_regression(visit: AsEditor, desk: AtDesk, name: Posted, judge: Text) -> Response:
    call = visit.api.keep_regression(review.KeepRegressionRequest(name=name, judge=judge))
    tested = f"Kept. Every later version of {judge} is tested on its"
    return await _stay(visit, desk, call, lambda kept: f"{tested} {counted(kept.items, 'regression item')}.")


@router.post("/golden")
async def keep_golden(visit: AsEditor, desk: AtDesk, name: Posted) -> Response:
    call = visit.api.keep_golden(review.KeepGoldenRequest(name=name))
    return await _stay(
        visit, desk, call, lambda _: "Kept. The case is in the golden set, tagged “regression”."
    )


async def _take(visit: Visit, desk: Desk) -> TakeItemResponse:
    return await visit.api.take_item(TakeItemRequest(desk=desk))


async def _assistance(visit: Visit, name: ItemName) -> review.Assistance:
    request = review.GetAssistanceRequest(name=name, reviewer=visit.person.name)
    return (await visit.api.get_assistance(request)).assistance


async def _stay(visit: Visit, desk: Desk, call: Awaitable[T], told: Callable[[T], str]) -> Response:
    """Does something about the item before, and says beside it how that went."""
    try:
        outcome = told(await call)
    except InputError as error:
        outcome = str(error)
    return await screen(visit, desk, await _take(visit, desk), outcome=outcome)


async def _move(
    visit: Visit, desk: Desk, before: ItemName, call: Awaitable[Moved], note: str = ""
) -> Response:
    try:
        step = (await call).next
    except InputError as error:
        status = status_of(error)
        refusal = Refusal(str(error), before, note)
        return await screen(
            visit, desk, await _take(visit, desk), before=before, refusal=refusal, status=status
        )
    if wants_fragment(visit):
        return await screen(visit, desk, step, before=before)
    return visit.redirect(address(desk))
