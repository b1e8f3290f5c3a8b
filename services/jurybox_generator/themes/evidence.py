"""What is known of each failure that is read: the exchange, and why it failed."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox.phrases import shortened
from jurybox.records.conversations import USER, turns_of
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
from jurybox_runtime.turn_checks import turns_named

MOST_CHARACTERS = 600
MOST_OPINIONS = 3
MOST_TURNS = 5


def add_evidence(connection: Connection, revision: Revision, failures: Sequence[ThemeFailure]) -> None:
    for some in in_pages(failures, CASES_AT_ONCE):
        positions = {failure.position for failure in some}
        rows = {row.outline.position: row for row in read_rows(connection, revision.key.of_run, positions)}
        reasons = _judges_reasons(connection, revision, positions)
        for failure in some:
            row = rows[failure.position]
            record = row.record()
            found = [each.reason for each in row.checks.outcomes if each.name == failure.check]
            failure.reasons[:] = _few(found or reasons[failure.position, failure.rubric])
            failure.case_id = _cut(record.id)
            _show_exchange(failure, turns_of(record))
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


def _show_exchange(failure: ThemeFailure, turns: list[Record]) -> None:
    """Of a conversation, the turn that the reasons name. If they name none, any answer may be at fault."""
    named = [number for number in turns_named("\n".join(failure.reasons)) if 0 < number <= len(turns)]
    at_fault = [turns[named[0] - 1]] if named else turns
    last = at_fault[-1]
    # A turn such as "Yes" says little without those before it.
    failure.input = _in_turn([*(turn.content for turn in last.history if turn.role == USER), last.input])
    failure.response, failure.reference = _in_turn([turn.response for turn in at_fault]), _cut(last.reference)


def _in_turn(texts: list[str]) -> str:
    latest = texts[-MOST_TURNS:]
    return " → ".join(_cut(text, MOST_CHARACTERS // len(latest)) for text in latest)


def _few(opinions: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(_cut, filter(None, opinions))))[:MOST_OPINIONS]


def _cut(text: str, most: int = MOST_CHARACTERS) -> str:
    return shortened(text.strip(), most)
