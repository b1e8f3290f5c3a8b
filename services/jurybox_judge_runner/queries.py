"""The judge-runner's table, and the items that it reads."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, select

from jurybox_judge_runner.subject import Subject
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.store.rows import among, read_rows
from jurybox_runtime.store.statements import RevisionKey, Values, insert_missing
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import votes

Cast = dict[tuple[int, str], dict[str, tuple[str | None, str]]]


def calibration_items(
    connection: Connection, key: RevisionKey, numbers: range, outside: Mapping[int, Record]
) -> list[tuple[Subject, str]]:
    """Each response, with the rubric to judge it under."""
    query = select(*marks.c["slot", "rubric"]).where(key.owns(marks), among(marks.c.number, numbers))
    wanted = connection.execute(query.order_by(marks.c.number)).all()
    rows = read_rows(connection, key.of_run, {mark.slot for mark in wanted if mark.slot >= 0})
    subjects = {row.outline.position: Subject(row.outline.position, row.record(), row.case) for row in rows}
    subjects |= {slot: Subject(slot, record, Case()) for slot, record in outside.items()}
    return [(subjects[mark.slot], mark.rubric) for mark in wanted]


def votes_cast(connection: Connection, key: RevisionKey, slots: Collection[int]) -> Cast:
    """Each judge's label and the model that gave it, by slot and rubric."""
    cast: Cast = defaultdict(dict)
    query = select(*votes.c["slot", "rubric", "judge", "label", "served_model"]).where(
        key.owns(votes), among(votes.c.slot, slots)
    )
    for slot, rubric, judge, label, served_model in connection.execute(query):
        cast[slot, rubric][judge] = label, served_model
    return cast


def add_votes(connection: Connection, rows: list[Values]) -> None:
    connection.execute(insert_missing(connection, votes), rows)


def drop_votes_outside(connection: Connection, key: RevisionKey, epochs: list[str]) -> None:
    connection.execute(delete(votes).where(key.owns(votes), votes.c.epoch.not_in(["", *epochs])))
