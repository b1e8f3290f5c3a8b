"""What a run of the generator has written, as services read it."""

from enum import StrEnum

from sqlalchemy import Connection, select

from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.generator import drafts, generations


class DraftState(StrEnum):
    OPEN = "open"
    WRITTEN = "written"
    AWAITS_COPY = "awaits copy"
    ACCEPTED = "accepted"
    GIVEN_UP = "given up"


def read_generation(connection: Connection, run: RunKey) -> Generation:
    return Generation.FromString(
        connection.scalar(select(generations.c.body).where(run.owns(generations))) or b""
    )


def read_drafts(
    connection: Connection, run: RunKey, state: DraftState, slots: range | None = None
) -> dict[int, Draft]:
    query = select(drafts.c.slot, drafts.c.body).where(run.owns(drafts), drafts.c.state == state)
    if slots is not None:
        query = query.where(drafts.c.slot.between(slots.start, slots.stop - 1))
    return {slot: Draft.FromString(body) for slot, body in connection.execute(query.order_by(drafts.c.slot))}
