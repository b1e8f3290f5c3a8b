"""The changed rows that a report shows side by side, with the reasons that checks, judges and people gave."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import Connection, select

from jurybox.phrases import shortened
from jurybox.suite.policy import BASELINE, CANDIDATE
from jurybox.suite.policy import PAIRS as PAIRS_RUN
from jurybox.suite.settled import rubric_named, rubric_version
from jurybox_aggregator.releases.gathering import Example
from jurybox_aggregator.releases.parts import Part
from jurybox_core.measures import Finding, Result
from jurybox_core.policy import CHECK, PAIRS
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.release_pb2 import ComparedRow, ComparedSide, ReviewerRuling
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.rows import Row, read_rows
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.judge_runner import votes

LONGEST_TEXT = 1500


def compared_rows(
    connection: Connection, parts: Mapping[str, Part], examples: Sequence[Example]
) -> Iterator[ComparedRow]:
    for kind, subject, position, before, after in examples:
        old, new = (
            read_rows(connection, parts[role].key.of_run, [position])[0] for role in (BASELINE, CANDIDATE)
        )
        row = ComparedRow(
            kind=kind,
            name=subject.name,
            id=new.case.record.id,
            position=position,
            locale=subject.locale,
            input=_clipped(new.case.record.input),
            baseline=_side(old, before),
            candidate=_side(new, after),
            pair=subject.kind == PAIRS,
        )
        if subject.kind == CHECK:
            for side, source in (row.baseline, old), (row.candidate, new):
                given = (each.reason for each in source.checks.outcomes if each.name == subject.name)
                side.reason = _clipped(next(given, side.reason))
        elif row.pair:
            _explain(connection, parts[PAIRS_RUN], row, row.candidate, after)
        else:
            _explain(connection, parts[BASELINE], row, row.baseline, before)
            _explain(connection, parts[CANDIDATE], row, row.candidate, after)
        yield row


def _side(row: Row, finding: Finding) -> ComparedSide:
    side = ComparedSide(outcome=finding.result)
    if row.response and row.outline.item:
        side.response = _clipped(row.response.text)
    elif row.response:
        side.reason = _clipped(row.response.failure.message)
    return side


def _explain(
    connection: Connection, part: Part, row: ComparedRow, side: ComparedSide, finding: Finding
) -> None:
    """With the reason of a juror who was in the majority, and each reviewer's latest ruling."""
    trial = part.trials.of(row.name, row.locale)
    of_row = part.key.owns(votes), votes.c.slot == row.position, votes.c.rubric == row.name
    query = select(votes.c.body).where(*of_row, votes.c.judge.in_(trial.gate.panel)).order_by(votes.c.judge)
    for vote in map(Vote.FromString, connection.scalars(query)):
        passes = finding.verdict is Result.PASSED
        if finding.verdict is not Result.UNDECIDED and trial.scale.outcome(vote.label or None) is passes:
            side.reason = side.reason or _clipped(f"{vote.judge}: {vote.reason}")
    if finding.labelled:
        suite = part.spec.suite
        given = select(*labels.c["reviewer", "label", "body"]).where(
            labels.c.project == part.key.project,
            labels.c.suite == suite.name,
            labels.c.rubric == row.name,
            labels.c.item.in_(keys_that_apply(part.trials.marks[row.position, row.name].item)),
            labels.c.rubric_version == rubric_version(rubric_named(suite, row.name)),
            labels.c.undo_time.is_(None),
        )
        latest = {each.reviewer: each for each in connection.execute(given.order_by(labels.c.create_time))}
        for reviewer, label, body in latest.values():
            stored = GivenLabel.FromString(body)
            ruling = ReviewerRuling(
                reviewer=stored.reviewer or reviewer, label=label, note=_clipped(stored.note)
            )
            side.rulings.append(ruling)


def _clipped(text: str) -> str:
    return shortened(text, LONGEST_TEXT)
