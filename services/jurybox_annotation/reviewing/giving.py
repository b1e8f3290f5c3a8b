"""Storing the label that a reviewer gives, and taking it back."""

import time

from sqlalchemy import func, select, update

from jurybox.errors import InputError, suggestion
from jurybox.suite.settled import scale_of, short_model_name
from jurybox_annotation.drawing import step_names
from jurybox_annotation.labels import ADJUDICATOR, Label, label_row, of_suite, store_items
from jurybox_annotation.reviewing.call import Call
from jurybox_annotation.reviewing.workplace import Entry, Workplace
from jurybox_proto.bus_pb2 import Sitting, Task
from jurybox_proto.record_pb2 import CHOSEN_REVIEW, Record
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_runtime.store.content import as_judged
from jurybox_runtime.store.statements import insert_missing
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.judge_runner import votes

MAX_NOTE = 4000


def option_named(place: Workplace, entry: Entry, label: str) -> str:
    scale = scale_of(place.rubric(entry.rubric))
    if option := scale.match(label):
        return option
    raise InputError(f"{label[:60]!r} is not an option of {entry.rubric}. {suggestion(label, scale.options)}")


def store_label(call: Call, place: Workplace, entry: Entry, given: GivenLabel) -> None:
    if len(given.note) > MAX_NOTE:
        raise InputError(f"A note has at most {MAX_NOTE:,} characters, and this one has {len(given.note):,}.")
    position = place.position_at_home(entry)
    steps = {} if place.planting else step_names(call.connection, place.run, [entry.position])
    label = Label(
        reviewer=ADJUDICATOR if given.adjudicates else given.reviewer,
        label=given.label,
        chosen=entry.chosen,
        rubric_version=place.markers[entry.rubric].version,
        locale=entry.locale,
        run=None if position is None else place.home.run,
        position=position,
        step=steps.get(entry.name, place.run.run),
        suggested_by=short_model_name(given.shown.suggested_by),
        create_time=time.time(),
    )
    store_items(call.connection, call.project, {entry.item: place.record(entry)})
    row = label_row(call.project, place.suite.name, entry.rubric, entry.item, call.source, label)
    call.connection.execute(
        insert_missing(call.connection, labels), {**row, "body": given.SerializeToString()}
    )


def take_back(call: Call, place: Workplace, entry: Entry, reviewer: str) -> None:
    """Only what was given on the screen, under this wording. The rows stay, as the label's history."""
    query = select(*labels.c["reviewer", "source", "body"]).where(*of_suite(call.project, place.suite.name))
    same = {"rubric": entry.rubric, "item": entry.item, "chosen": entry.chosen, "undo_time": None}
    same["rubric_version"] = place.markers[entry.rubric].version
    rows = call.connection.execute(query.filter_by(**same).order_by(labels.c.create_time)).all()
    own = [row for row in rows if GivenLabel.FromString(row.body).reviewer.casefold() == reviewer.casefold()]
    sources = [row.source for row in own if row.reviewer == own[-1].reviewer]
    taken = update(labels).where(*of_suite(call.project, place.suite.name), labels.c.source.in_(sources))
    call.connection.execute(taken.filter_by(**same).values(undo_time=time.time()))


def preview(call: Call, place: Workplace, entry: Entry) -> None:
    """Have the candidate judges vote on a newly labelled item, so that their standing can be shown."""
    home = place.at_home()
    if entry.chosen == CHOSEN_REVIEW or entry.rubric not in home.markers:
        return
    query = (
        select(func.count()).select_from(votes).where(home.key.owns(votes), votes.c.rubric == entry.rubric)
    )
    position = place.position_at_home(entry)
    cast = 0 if position is None else call.connection.scalar(query.where(votes.c.slot == position))
    if cast != len(home.rubric(entry.rubric).judges):
        record = as_judged(place.record(entry))
        record.MergeFrom(Record(item=entry.item, rubric=entry.rubric))
        call.follow_with(
            Task(preview=Sitting(run_id=home.run.run, revision=home.key.revision, records=[record]))
        )
