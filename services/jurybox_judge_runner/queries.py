"""The judge-runner's table, and the items that it reads."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, delete, literal, select, tuple_

from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.labelled import tests_judges
from jurybox_runtime.store.rows import among, read_rows
from jurybox_runtime.store.statements import (
    RevisionKey,
    Values,
    execute_all,
    insert_missing,
    insert_or_replace,
    upsert,
)
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import previews, probes, votes

# Each judge's label, and the model that gave it.
Given = dict[str, tuple[str | None, str]]
Cast = dict[tuple[int, str], Given]
# A rubric, and some of its judges.
Bench = tuple[str, frozenset[str]]


def calibration_items(
    connection: Connection,
    key: RevisionKey,
    numbers: range,
    outside: Mapping[int, Record],
    rubrics: Mapping[str, Rubric],
    stopped: Collection[int],
) -> list[tuple[Subject, str, list[str] | None]]:
    """Each response, with the rubric to judge it under and, for a mere regression item, whose it is."""
    query = select(*marks.c["slot", "rubric", "item", "truth", "regression_for"]).where(
        key.owns(marks), among(marks.c.number, numbers)
    )
    wanted = connection.execute(query.order_by(marks.c.number)).all()
    wanted = [mark for mark in wanted if tests_judges(mark.item, rubrics[mark.rubric], mark.slot in stopped)]
    subjects = subjects_at(connection, key, {mark.slot for mark in wanted}, outside)
    return [
        (subjects[mark.slot], mark.rubric, None if mark.truth else mark.regression_for.splitlines() or None)
        for mark in wanted
    ]


def subjects_at(
    connection: Connection, key: RevisionKey, slots: Collection[int], outside: Mapping[int, Record]
) -> dict[int, Subject]:
    rows = read_rows(connection, key.of_run, {slot for slot in slots if slot >= 0})
    subjects = {row.outline.position: Subject(row.outline.position, row.record(), row.case) for row in rows}
    return subjects | {slot: Subject(slot, record, Case()) for slot, record in outside.items()}


def votes_cast(connection: Connection, key: RevisionKey, slots: Collection[int]) -> Cast:
    """By slot and rubric."""
    cast: Cast = defaultdict(dict)
    query = select(*votes.c["slot", "rubric", "judge", "label", "served_model"]).where(
        key.owns(votes), among(votes.c.slot, slots)
    )
    for slot, rubric, judge, label, served_model in connection.execute(query):
        cast[slot, rubric][judge] = label, served_model
    return cast


def carry_votes(connection: Connection, key: RevisionKey, slots: Mapping[Bench, list[int]]) -> None:
    """From the revision before."""
    columns = [literal(key.revision) if column.name == "revision" else column for column in votes.c]
    earlier = select(*columns).where(key.of_run.at(key.revision - 1).owns(votes))
    for (rubric, judges), some in slots.items():
        wanted = earlier.where(votes.c.rubric == rubric, votes.c.judge.in_(judges), among(votes.c.slot, some))
        copy = upsert(connection.dialect.name, votes).from_select(list(votes.c), wanted)
        connection.execute(copy.on_conflict_do_nothing())


def probes_taken(connection: Connection, key: RevisionKey, slots: Collection[int]) -> set[tuple[Any, ...]]:
    query = select(*probes.c["slot", "rubric", "judge", "kind", "use"])
    return set(map(tuple, connection.execute(query.where(key.owns(probes), among(probes.c.slot, slots)))))


def add_probes(connection: Connection, rows: list[Values]) -> None:
    execute_all(connection, insert_missing(connection, probes), rows)


def add_votes(connection: Connection, rows: list[Values]) -> None:
    execute_all(connection, insert_missing(connection, votes), rows)


def add_previews(connection: Connection, rows: list[Values]) -> None:
    execute_all(connection, insert_or_replace(connection, previews), rows)


def drop_votes_outside(connection: Connection, key: RevisionKey, epochs: list[str]) -> None:
    for table in votes, probes:
        connection.execute(delete(table).where(key.owns(table), table.c.epoch.not_in(["", *epochs])))


def drop_votes_on_unmarked(connection: Connection, key: RevisionKey) -> None:
    """A labelled item that the early pass took to be from outside may have turned up among the responses."""
    outside = select(marks.c.slot, marks.c.rubric).where(key.owns(marks), marks.c.slot < 0)
    for table in votes, probes:
        unmarked = tuple_(table.c.slot, table.c.rubric).not_in(outside)
        connection.execute(delete(table).where(key.owns(table), table.c.slot < 0, unmarked))
