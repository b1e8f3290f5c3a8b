"""The judge-runner's table, and the items that it reads."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, select

from jurybox_judge_runner.subject import Subject
from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.store.rows import among, read_rows
from jurybox_runtime.store.statements import RevisionKey, Values, insert_missing, insert_or_replace
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import previews, votes

Cast = dict[tuple[int, str], dict[str, tuple[str | None, str]]]


def calibration_items(
    connection: Connection, key: RevisionKey, numbers: range, outside: Mapping[int, Record]
) -> list[tuple[Subject, str, list[str] | None]]:
    """Each response, with the rubric to judge it under and, for a mere regression item, whose it is."""
    query = select(*marks.c["slot", "rubric", "truth", "regression_for"]).where(
        key.owns(marks), among(marks.c.number, numbers)
    )
    wanted = connection.execute(query.order_by(marks.c.number)).all()
    rows = read_rows(connection, key.of_run, {mark.slot for mark in wanted if mark.slot >= 0})
    subjects = {row.outline.position: Subject(row.outline.position, row.record(), row.case) for row in rows}
    subjects |= {slot: Subject(slot, record, Case()) for slot, record in outside.items()}
    return [
        (subjects[mark.slot], mark.rubric, None if mark.truth else mark.regression_for.splitlines() or None)
        for mark in wanted
    ]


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


def add_previews(connection: Connection, rows: list[Values]) -> None:
    connection.execute(insert_or_replace(connection, previews), rows)


def plan_of(connection: Connection, key: RevisionKey) -> Plan:
    return Plan.FromString(connection.execute(select(progress.c.plan).where(key.owns(progress))).scalar_one())


def drop_votes_outside(connection: Connection, key: RevisionKey, epochs: list[str]) -> None:
    connection.execute(delete(votes).where(key.owns(votes), votes.c.epoch.not_in(["", *epochs])))
