"""What is known of each failure that is read: the exchange, and why it failed."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from jurybox.suite.settled import scale_of
from jurybox_generator.themes.survey import CASES_AT_ONCE
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.record_pb2 import Record
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_proto.themes_pb2 import ThemeFailure
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.rows import Revision, Row, among, read_rows
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.judge_runner import votes

MOST_CHARACTERS = 600
MOST_OPINIONS = 3
MOST_TURNS = 5


def add_evidence(connection: Connection, revision: Revision, failures: Sequence[ThemeFailure]) -> None:
    for start in range(0, len(failures), CASES_AT_ONCE):
        some = failures[start : start + CASES_AT_ONCE]
        positions = {failure.position for failure in some}
        rows = {row.outline.position: row for row in read_rows(connection, revision.key.of_run, positions)}
        reasons = _judges_reasons(connection, revision, positions)
        for failure in some:
            row = rows[failure.position]
            record = row.record()
            failure.case_id, failure.input = _cut(record.id), _asked(record)
            failure.response, failure.reference = _cut(record.response), _cut(record.reference)
            found = [each.reason for each in row.checks.outcomes if each.name == failure.check]
            failure.reasons[:] = _few(found or reasons[failure.position, failure.rubric])
            if failure.rubric and not failure.jury_only:
                failure.notes[:] = _few(_notes(connection, revision, row, failure.rubric))


def _judges_reasons(
    connection: Connection, revision: Revision, positions: set[int]
) -> dict[tuple[int, str], list[str]]:
    """Only of votes that it fails."""
    scales = {rubric.name: scale_of(rubric) for rubric in revision.spec.suite.rubrics}
    query = select(*votes.c["slot", "rubric", "body"]).where(
        revision.key.owns(votes), among(votes.c.slot, positions)
    )
    reasons = defaultdict(list)
    for position, rubric, body in connection.execute(query.order_by(votes.c.judge)):
        vote = Vote.FromString(body)
        if vote.HasField("label") and scales[rubric].outcome(vote.label) is False:
            reasons[position, rubric].append(vote.reason)
    return reasons


def _notes(connection: Connection, revision: Revision, row: Row, rubric: str) -> list[str]:
    query = select(labels.c.body).where(
        labels.c.project == revision.key.project,
        labels.c.suite == revision.spec.suite.name,
        labels.c.rubric == rubric,
        labels.c.item.in_(keys_that_apply(row.outline.item or "..")),
        labels.c.undo_time.is_(None),
    )
    newest_first = connection.scalars(query.order_by(labels.c.create_time.desc()))
    return [GivenLabel.FromString(body).note for body in newest_first]


def _asked(record: Record) -> str:
    """The last turn of a conversation, such as "Yes", says little without those before it."""
    earlier = [turn.content for turn in record.history if turn.role == "user"]
    turns = [*earlier, record.input][-MOST_TURNS:]
    return " → ".join(_cut(turn, MOST_CHARACTERS // len(turns)) for turn in turns)


def _few(opinions: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(_cut, filter(None, opinions))))[:MOST_OPINIONS]


def _cut(text: str, most: int = MOST_CHARACTERS) -> str:
    text = text.strip()
    return text if len(text) <= most else f"{text[:most]}…"
