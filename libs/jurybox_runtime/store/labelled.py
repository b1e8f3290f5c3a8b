"""The labelled items from outside a run, as the services that check and judge them read them."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.knowledge import passages_for
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.statements import RevisionKey, same_key
from jurybox_runtime.store.tables.annotation import labelled_items, marks


async def outside_items(
    database: Database, key: RevisionKey, knowledge: str, numbers: range
) -> Mapping[int, Record]:
    """By slot. One with no context gets passages of the knowledge base, as the run's own responses do."""
    records = await database.read(_read, key, numbers)
    for record in records.values():
        if knowledge and not record.context:
            record.context.extend(await passages_for(database, key.project, knowledge, record))
    return records


def _read(connection: Connection, key: RevisionKey, numbers: range) -> dict[int, Record]:
    query = select(marks.c.slot, labelled_items.c.body).select_from(
        marks.join(labelled_items, same_key(labelled_items, marks))
    )
    query = query.where(key.owns(marks), among(marks.c.number, numbers), marks.c.slot < 0)
    return {slot: Record.FromString(body) for slot, body in connection.execute(query)}
