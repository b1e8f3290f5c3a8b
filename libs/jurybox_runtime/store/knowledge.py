"""A knowledge base's passages, as services read them."""

from sqlalchemy import Connection, select

from jurybox_proto.record_pb2 import Passage
from jurybox_runtime.store.tables import knowledge


def read_passages(connection: Connection, project: str, digest: str) -> list[Passage]:
    query = select(knowledge.c.body).where(knowledge.c.project == project, knowledge.c.digest == digest)
    return [Passage.FromString(body) for body in connection.scalars(query.order_by(knowledge.c.number))]
