"""Reading what a run of the generator made."""

from sqlalchemy import Connection, func, select

from jurybox.errors import InputError
from jurybox_gateway.items import item_key
from jurybox_gateway.runs import REPORTING_KINDS, read_run
from jurybox_proto.generation_pb2 import Generation
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED
from jurybox_runtime.store.drafts import DraftState, read_drafts, read_generation
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.generator import drafts
from jurybox_runtime.store.tables.runtime import spend

DRAFTS_AT_ONCE = 200


def summary(connection: Connection, project: str, run_id: str) -> tuple[RevisionKey, Generation, int]:
    """The generation, and how many slots there are to read: none until it is finished."""
    run = read_run(connection, project, run_id)
    if run.kind in REPORTING_KINDS:
        raise InputError(f"Run {run.id} is not a run of the generator. It has a report.")
    key = RevisionKey(project, run.id, run.revision)
    generation = read_generation(connection, key.of_run)
    totals = select(*(func.coalesce(func.sum(column), 0) for column in spend.c["calls", "unpriced", "usd"]))
    generation.calls, unpriced, usd = connection.execute(totals.where(key.of_run.owns(spend))).one()
    if not unpriced:
        generation.usd = usd
    slots = connection.scalar(select(func.count()).where(key.of_run.owns(drafts))) or 0
    return key, generation, slots if run.state == RUN_STATE_FINISHED else 0


def records(connection: Connection, key: RevisionKey, start: int) -> list[Record]:
    accepted = read_drafts(connection, key.of_run, DraftState.ACCEPTED, range(start, start + DRAFTS_AT_ONCE))
    for slot, draft in accepted.items():
        if draft.HasField("record") and not draft.HasField("plan"):
            draft.record.item = item_key(key, slot)
    return [draft.record for draft in accepted.values() if draft.HasField("record")]
