"""The labelled items from outside a run, as the services that check and judge them read them."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, select

from jurybox.records.pairs import in_neutral_order, is_pair, sides_of
from jurybox.suite.settled import PAIRWISE
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.content import takes_labels
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.knowledge import passages_for
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.statements import RevisionKey, same_key
from jurybox_runtime.store.tables.annotation import labelled_items, marks


def tests_judges(item: str, rubric: Rubric, stopped: bool) -> bool:
    """A judge is tested only on what it could be sent. Hard checks have no say over pairs."""
    return takes_labels(item, rubric) and (rubric.veto or rubric.mode == PAIRWISE or not stopped)


async def outside_items(
    database: Database, key: RevisionKey, knowledge: str, numbers: range
) -> Mapping[int, Record]:
    """By slot. One with no context gets passages of the knowledge base, as the run's own responses do."""
    return await _grounded(database, key, knowledge, among(marks.c.number, numbers))


async def outside_items_at(
    database: Database, key: RevisionKey, knowledge: str, slots: Collection[int]
) -> Mapping[int, Record]:
    return await _grounded(database, key, knowledge, among(marks.c.slot, slots))


async def _grounded(database: Database, key: RevisionKey, knowledge: str, which: Any) -> dict[int, Record]:
    records = await database.read(_read, key, which)
    for record in records.values():
        if knowledge and not record.context:
            found = [await passages_for(database, key.project, knowledge, side) for side in sides_of(record)]
            record.context.extend(in_neutral_order(*found) if is_pair(record) else found[0])
    return records


def _read(connection: Connection, key: RevisionKey, which: Any) -> dict[int, Record]:
    query = select(marks.c.slot, labelled_items.c.body).select_from(
        marks.join(labelled_items, same_key(labelled_items, marks))
    )
    query = query.where(key.owns(marks), which, marks.c.slot < 0)
    return {slot: Record.FromString(body) for slot, body in connection.execute(query)}
