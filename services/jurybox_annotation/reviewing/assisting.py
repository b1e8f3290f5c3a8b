"""What a reviewer may see of the assistant's work, and asking for it a little ahead of them."""

import time
from collections.abc import Sequence

from sqlalchemy import select

from jurybox.suite.settled import PAIRWISE, judge_models, model_name
from jurybox_annotation.reviewing.call import Call
from jurybox_annotation.reviewing.holds import Hold, State
from jurybox_annotation.reviewing.workplace import Entry, Workplace
from jurybox_core.digest import digest
from jurybox_proto import review_pb2 as review
from jurybox_proto.bus_pb2 import Sitting, Task
from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import Assistance
from jurybox_runtime.store.content import as_judged, message_digest, model_key
from jurybox_runtime.store.statements import insert_or_replace
from jurybox_runtime.store.tables.annotation import assistance_asked
from jurybox_runtime.store.tables.judge_runner import assistance

AHEAD = 3
ASK_AGAIN_SECONDS = 600


def is_assisted(place: Workplace, queue: int, entry: Entry) -> bool:
    rubric = place.rubric(entry.rubric)
    hidden = rubric.blind or rubric.mode == PAIRWISE or queue == review.QUEUE_KIND_ADJUDICATION
    return bool(place.suite.assistant) and not hidden


def ask_ahead(call: Call, place: Workplace, queue: int, entries: Sequence[Entry]) -> None:
    keys = {_key(place, entry): entry for entry in entries if is_assisted(place, queue, entry)}
    if not keys:
        return
    now = time.time()
    lately = (
        select(assistance_asked.c.key).filter_by(project=call.project).where(assistance_asked.c.key.in_(keys))
    )
    asked = set(call.connection.scalars(lately.where(assistance_asked.c.ask_time > now - ASK_AGAIN_SECONDS)))
    wanted = {
        key: entry
        for key, entry in keys.items()
        if key not in asked and _stored(place, key).state != review.ASSISTANCE_STATE_READY
    }
    if not wanted:
        return
    records = place.records(wanted.values())
    sitting = Sitting(run_id=place.run.run, revision=place.key.revision)
    for key, entry in wanted.items():
        sitting.records.append(as_judged(records[entry.position]))
        sitting.records[-1].MergeFrom(Record(item=key, rubric=entry.rubric))
    rows = [{"project": call.project, "key": key, "ask_time": now} for key in sorted(wanted)]
    call.connection.execute(insert_or_replace(call.connection, assistance_asked), rows)
    call.follow_with(Task(assist=sitting))


def peek(place: Workplace, hold: Hold) -> Assistance:
    """All that there is, whether or not the reviewer may see it yet."""
    if not is_assisted(place, hold.queue, hold.entry):
        return Assistance()
    made = _stored(place, _key(place, hold.entry))
    made.model = place.suite.models[place.suite.assistant].model
    made.held_back = is_a_judge(place, hold.entry) and not hold.shown.suggestion
    return made


def show(place: Workplace, hold: Hold) -> Assistance:
    """What the reviewer may see now. It is noted in `hold.shown`."""
    made = peek(place, hold)
    made.held_back &= hold.state != State.LABELLED
    if made.state == review.ASSISTANCE_STATE_READY:
        if made.held_back:
            made.label = made.reason = ""
        else:
            hold.shown.suggestion, hold.shown.suggested_by = made.label, made.model
        hold.shown.highlights |= bool(made.highlights)
    return made


def is_a_judge(place: Workplace, entry: Entry) -> bool:
    suite = place.suite
    return model_name(suite, suite.assistant) in judge_models(suite, place.rubric(entry.rubric)).values()


def _key(place: Workplace, entry: Entry) -> str:
    model, anchors = place.suite.models[place.suite.assistant], place.rubric(entry.rubric).anchors
    return digest(
        entry.item,
        entry.rubric,
        place.markers[entry.rubric].version,
        message_digest(*anchors),
        model_key(model),
    )


def _stored(place: Workplace, key: str) -> Assistance:
    body = place.connection.scalar(select(assistance.c.body).filter_by(project=place.run.project, key=key))
    return Assistance(state=review.ASSISTANCE_STATE_PENDING) if body is None else Assistance.FromString(body)
