"""The calls of ReviewService that the annotation service answers, by name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sqlalchemy import select

from jurybox.errors import InputError
from jurybox.suite.settled import gate_locale
from jurybox_annotation.drawing import MOST_STEPS, read_order, set_steps, steps_drawn
from jurybox_annotation.labels import store_items
from jurybox_annotation.regressions import add_regression
from jurybox_annotation.reviewing import assisting, inbox
from jurybox_annotation.reviewing.call import Call
from jurybox_annotation.reviewing.desk import LINES, Seat, reviewer_named
from jurybox_annotation.reviewing.history import history
from jurybox_annotation.reviewing.holds import State
from jurybox_annotation.reviewing.standing import labelling
from jurybox_annotation.reviewing.workplace import Workplace
from jurybox_core.sampling import LABELLED_SHARE
from jurybox_proto import review_pb2 as api
from jurybox_runtime.store.tables.annotation import regressions


def list_queues(call: Call, request: api.ListQueuesRequest) -> api.ListQueuesResponse:
    request.reviewer = reviewer_named(request.reviewer)
    return api.ListQueuesResponse(queues=inbox.queues(call, request))


def take_item(call: Call, request: api.TakeItemRequest) -> api.TakeItemResponse:
    seat = _seated(call, request.desk)
    if not seat.desk.kind:
        lines = inbox.lines_by_need(seat)
        seat.desk.kind = next((line for line in lines if any(line.free())), lines[0]).kind
    if request.skipped:
        seat.holds.let_go(seat.desk.kind, State.SKIPPED)
    response = seat.take(seat.line())
    if not response.HasField("assignment"):
        inbox.go_on_if_labelled(call, seat.place)
    return response


def give_label(call: Call, request: api.GiveLabelRequest) -> api.GiveLabelResponse:
    seat = _seated(call, request.desk, request.name)
    if seat.desk.kind:
        return api.GiveLabelResponse(next=seat.give(request.name, request.label, request.note))
    seat.override(request.name, request.label, request.note)
    return api.GiveLabelResponse()


def skip_item(call: Call, request: api.SkipItemRequest) -> api.SkipItemResponse:
    return api.SkipItemResponse(next=_seated(call, request.desk, request.name).skip(request.name))


def undo_label(call: Call, request: api.UndoLabelRequest) -> api.UndoLabelResponse:
    return api.UndoLabelResponse(next=_seated(call, request.desk, request.name).undo(request.name))


def get_assistance(call: Call, request: api.GetAssistanceRequest) -> api.GetAssistanceResponse:
    seat = _seated(call, api.Desk(reviewer=request.reviewer), request.name)
    hold = seat.holds.find(request.name.position, seat.place.rubric(request.name.rubric).name, *LINES)
    if hold is None:
        raise InputError(f"That item was not handed to {seat.desk.reviewer}.")
    response = api.GetAssistanceResponse(assistance=assisting.show(seat.place, hold))
    seat.holds.note_shown(hold)
    return response


def list_label_history(call: Call, request: api.ListLabelHistoryRequest) -> api.ListLabelHistoryResponse:
    place = Workplace(call.connection, call.project, request.name.run_id)
    entry = place.entry(request.name)
    if not place.takes_labels:
        return api.ListLabelHistoryResponse()
    kept = select(regressions.c.judge).filter_by(
        project=call.project, suite=place.suite.name, rubric=entry.rubric, item=entry.item
    )
    return api.ListLabelHistoryResponse(
        labels=history(place, entry.rubric, entry.item),
        regression_for=call.connection.scalars(kept.order_by(regressions.c.judge)),
    )


def get_labelling(call: Call, request: api.GetLabellingRequest) -> api.GetLabellingResponse:
    place = _labelled(call, request.run_id).at_home()
    inbox.go_on_if_labelled(call, place)
    response = labelling(place)
    response.new_labels = inbox.new_labels(place)
    return response


def draw_more(call: Call, request: api.DrawMoreRequest) -> api.DrawMoreResponse:
    place = _labelled(call, request.run_id)
    rubric = request.rubric and place.rubric(request.rubric).name
    rows = [
        row
        for row in read_order(call.connection, place.run, ahead=1)
        if rubric in ("", row.rubric) and request.locale in ("", row.gate_locale)
    ]
    if not rows:
        raise InputError(
            "The sample cannot grow: it has every response that could be labelled, "
            f"or its {MOST_STEPS} steps."
        )
    steps = steps_drawn(call.connection, place.run)
    for group in sorted({row.group for row in rows}):
        done = [
            mark.complete
            for entry, mark in place.sample
            if (entry.rubric, gate_locale(place.suite, entry.locale)) == group
        ]
        if sum(done) < LABELLED_SHARE * len(done):
            raise InputError(
                f"The sample of {group[0]} still has {done.count(False)} items to label. Finish those first."
            )
        set_steps(call.connection, place.run, group, steps[group] + 1)
    call.revise = place.run.run
    return api.DrawMoreResponse(items=len(rows))


def keep_regression(call: Call, request: api.KeepRegressionRequest) -> api.KeepRegressionResponse:
    place = _labelled(call, request.name.run_id)
    entry = place.entry(request.name)
    if request.judge not in place.rubric(entry.rubric).judges:
        raise InputError(f"{request.judge[:60]!r} is not a judge of {entry.rubric}.")
    if not place.marks([entry])[0].label:
        raise InputError("Label the item first, so that there is a right answer to test the judge on.")
    store_items(call.connection, call.project, {entry.item: place.record(entry)})
    kept = add_regression(
        call.connection, call.project, place.suite.name, entry.rubric, request.judge, entry.item
    )
    return api.KeepRegressionResponse(items=kept)


def _labelled(call: Call, run_id: str) -> Workplace:
    place = Workplace(call.connection, call.project, run_id)
    place.check_takes_labels()
    return place


def _seated(call: Call, desk: api.Desk, name: api.ItemName | None = None) -> Seat:
    desk.run_id = (name and name.run_id) or desk.run_id
    seat = Seat(call, desk)
    seat.wait_for_turn()
    return seat


class Answer(NamedTuple):
    function: Callable[[Call, Any], Any]
    request: Any
    writes: bool = True


ANSWERS = {
    answer.function.__name__: answer
    for answer in (
        Answer(list_queues, api.ListQueuesRequest, writes=False),
        Answer(take_item, api.TakeItemRequest),
        Answer(give_label, api.GiveLabelRequest),
        Answer(skip_item, api.SkipItemRequest),
        Answer(undo_label, api.UndoLabelRequest),
        Answer(get_assistance, api.GetAssistanceRequest),
        Answer(list_label_history, api.ListLabelHistoryRequest, writes=False),
        Answer(get_labelling, api.GetLabellingRequest, writes=False),
        Answer(draw_more, api.DrawMoreRequest),
        Answer(keep_regression, api.KeepRegressionRequest),
    )
}
