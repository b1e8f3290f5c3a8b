"""Context for a response that comes from outside a run."""

from jurybox.records.pairs import in_neutral_order, is_pair, sides_of
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.knowledge import passages_for


async def ground(database: Database, project: str, knowledge: str, record: Record) -> None:
    """A record with no context gets passages of the knowledge base, as a run's own responses do."""
    if knowledge and not record.context:
        found = [await passages_for(database, project, knowledge, side) for side in sides_of(record)]
        record.context.extend(in_neutral_order(*found) if is_pair(record) else found[0])
