"""Labels as they were given: by whom, when, with what note and in sight of what."""

from sqlalchemy import select

from jurybox_annotation.labels import ADJUDICATOR, FROM_FILE, of_suite
from jurybox_annotation.reviewing.workplace import Workplace
from jurybox_proto.record_pb2 import CHOSEN_REVIEW
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.tables.annotation import labels


def history(place: Workplace, rubric: str, item: str) -> list[GivenLabel]:
    """The oldest first."""
    query = select(labels).where(*of_suite(place.run.project, place.suite.name), labels.c.rubric == rubric)
    query = query.where(labels.c.item.in_(keys_that_apply(item))).order_by(
        labels.c.create_time, labels.c.source
    )
    found: list[GivenLabel] = []
    standing: dict[tuple[str, bool], GivenLabel] = {}
    for row in place.connection.execute(query):
        given = GivenLabel.FromString(row.body)
        given.MergeFrom(GivenLabel(reviewer=row.reviewer, label=row.label, chosen=row.chosen))
        given.adjudicates = row.reviewer == ADJUDICATOR
        given.set_aside = row.rubric_version != place.markers[rubric].version
        if row.source != FROM_FILE:
            given.create_time.FromMicroseconds(int(row.create_time * 1e6))
        if row.undo_time:
            given.undo_time.FromMicroseconds(int(row.undo_time * 1e6))
        elif not given.set_aside:
            seat = row.reviewer.casefold(), row.chosen == CHOSEN_REVIEW
            standing.get(seat, GivenLabel()).replaced = True
            standing[seat] = given
        found.append(given)
    return found


def standing_labels(place: Workplace, rubric: str, item: str) -> list[GivenLabel]:
    return [
        given
        for given in history(place, rubric, item)
        if not (given.replaced or given.set_aside or given.HasField("undo_time"))
    ]
