"""What is put before a reviewer, and what is kept from them."""

from sqlalchemy import select

from jurybox.records.pairs import turned_round
from jurybox.suite.settled import PAIRWISE, anchors_in, scale_of
from jurybox_annotation.reviewing import assisting
from jurybox_annotation.reviewing.history import history, standing_labels
from jurybox_annotation.reviewing.holds import Hold, State
from jurybox_annotation.reviewing.workplace import Entry, Workplace
from jurybox_core.orders import other_side, shown_turned
from jurybox_proto import review_pb2 as review
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.record_pb2 import CHOSEN_REVIEW
from jurybox_proto.review_pb2 import Assignment, Desk, LastStep
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.content import as_judged
from jurybox_runtime.store.rows import read_rows
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.judge_runner import votes

EXCERPT = 200


def assignment(place: Workplace, hold: Hold, desk: Desk) -> Assignment:
    """What it shows is noted in `hold.shown`."""
    entry, rubric = hold.entry, place.rubric(hold.entry.rubric)
    shown = Assignment(
        name=place.name(entry), record=as_judged(place.record(entry)), rubric=_as_worded(rubric, entry.locale)
    )
    shown.kind = hold.shown.queue = review.QueueKind.ValueType(hold.queue)
    shown.assistance.CopyFrom(assisting.show(place, hold))
    hold.shown.swapped = rubric.mode == PAIRWISE and shown_turned(entry.item)
    if hold.shown.swapped:
        shown.record.CopyFrom(turned_round(shown.record))
    if hold.queue == review.QUEUE_KIND_ADJUDICATION:
        _add_labels(place, hold, shown)
    elif hold.queue == review.QUEUE_KIND_REVIEW:
        _add_findings(place, hold, shown)
        if not (desk.hide_votes or rubric.blind or _awaits_blind_label(place, entry)):
            _add_votes(place, hold, shown)
    own = [given for given in history(place, entry.rubric, entry.item) if given.reviewer == desk.reviewer]
    shown.note = own[-1].note if own and own[-1].HasField("undo_time") else ""
    return shown


def last_step(place: Workplace, hold: Hold, reviewer: str) -> LastStep:
    entry = hold.entry
    step = LastStep(name=place.name(entry), input=place.record(entry).input[:EXCERPT])
    own = [
        each
        for each in standing_labels(place, entry.rubric, entry.item)
        if each.reviewer.casefold() == reviewer.casefold()
    ]
    if hold.state != State.LABELLED or not own:
        return step
    label, made, rubric = own[-1].label, assisting.peek(place, hold), place.rubric(entry.rubric)
    step.label = turned(hold, label)
    step.has_suggestion = bool(made.label) and assisting.is_a_judge(place, entry)
    step.failed = scale_of(rubric).fails(label) and rubric.mode != PAIRWISE and not place.planting
    if hold.shown.votes:
        step.mistaken_judges.extend(
            vote.judge for vote in _votes(place, entry) if vote.label not in ("", label)
        )
    return step


def turned(hold: Hold, label: str) -> str:
    """Between a pair's label as the reviewer sees it and as it is stored, either way."""
    return other_side(label) if hold.shown.swapped else label


def needs_note(entry: Entry) -> bool:
    return entry.reason == review.REVIEW_REASON_VETO_FAILURE


def _as_worded(rubric: Rubric, locale: str) -> Rubric:
    """Without its judges and their prompt."""
    worded = ("name", "criteria", "options", "passing", "descriptions", "mode", "scope", "veto", "blind")
    return Rubric(**{name: getattr(rubric, name) for name in worded}, anchors=anchors_in(rubric, locale))


def _add_labels(place: Workplace, hold: Hold, shown: Assignment) -> None:
    hold.shown.labels = True
    for given in standing_labels(place, hold.entry.rubric, hold.entry.item):
        if (given.chosen == CHOSEN_REVIEW) == (hold.entry.chosen == CHOSEN_REVIEW):
            given.label = turned(hold, given.label)
            given.ClearField("shown")  # it may hold a judge's suggestion
            shown.labels.append(given)


def _add_findings(place: Workplace, hold: Hold, shown: Assignment) -> None:
    entry = hold.entry
    shown.reason, shown.needs_note = review.ReviewReason.ValueType(entry.reason), needs_note(entry)
    (row,) = read_rows(place.connection, place.run, [entry.position])
    shown.checks.extend(each for each in row.checks.outcomes if each.status == CHECK_STATUS_FAILED)


def _add_votes(place: Workplace, hold: Hold, shown: Assignment) -> None:
    for vote in _votes(place, hold.entry):
        if shown.rubric.mode == PAIRWISE:  # its reasons speak of A and B in orders of their own
            vote = Vote(judge=vote.judge, label=turned(hold, vote.label) or None)
        shown.votes.append(vote)
        hold.shown.votes = True


def _awaits_blind_label(place: Workplace, entry: Entry) -> bool:
    query = select(results.c.sampled).where(place.key.owns(results), results.c.priority.is_not(None))
    return bool(place.connection.scalar(query.filter_by(position=entry.position, rubric=entry.rubric)))


def _votes(place: Workplace, entry: Entry) -> list[Vote]:
    query = (
        select(votes.c.body).where(place.key.owns(votes)).filter_by(slot=entry.position, rubric=entry.rubric)
    )
    return [Vote.FromString(body) for body in place.connection.scalars(query.order_by(votes.c.judge))]
