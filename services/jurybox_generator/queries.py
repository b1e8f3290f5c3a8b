"""The generator's drafts and generations."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, bindparam, insert, select, update

from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.drafts import DraftState
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import all_rows, among
from jurybox_runtime.store.statements import RunKey, Values, columns_of, execute_all, insert_or_replace
from jurybox_runtime.store.tables.generator import drafts, generations

_THAT_DRAFT = (
    drafts.c.project == bindparam("of_project"),
    drafts.c.run == bindparam("of_run"),
    drafts.c.slot == bindparam("at"),
)


def generation_entry(run: RunKey, generation: Generation) -> Entry:
    return save_generations, columns_of(run) | {"body": generation.SerializeToString()}


def save_generations(connection: Connection, rows: list[Values]) -> None:
    connection.execute(insert_or_replace(connection, generations), rows)


def has_drafts(connection: Connection, run: RunKey) -> bool:
    return connection.execute(select(drafts.c.slot).where(run.owns(drafts)).limit(1)).first() is not None


def add_drafts(connection: Connection, run: RunKey, new: Iterable[tuple[DraftState, Draft]]) -> None:
    rows = (
        columns_of(run) | {"slot": slot, "state": state, "body": draft.SerializeToString()}
        for slot, (state, draft) in enumerate(new)
    )
    execute_all(connection, insert(drafts), rows)


def draft_entry(run: RunKey, slot: int, state: DraftState, draft: Draft) -> Entry:
    return save_drafts, {
        "of_project": run.project,
        "of_run": run.run,
        "at": slot,
        "state": state,
        "body": draft.SerializeToString(),
    }


def save_drafts(connection: Connection, rows: list[Values]) -> None:
    """What has been accepted stays, whatever a worker that lost its lease brings in later."""
    connection.execute(update(drafts).where(*_THAT_DRAFT, drafts.c.state != DraftState.ACCEPTED), rows)


def number_open_drafts(connection: Connection, run: RunKey) -> int:
    connection.execute(
        update(drafts).where(run.owns(drafts), drafts.c.number.is_not(None)).values(number=None)
    )
    query = select(drafts.c.slot).where(run.owns(drafts), drafts.c.state == DraftState.OPEN)
    slots = connection.scalars(query.order_by(drafts.c.slot)).all()
    rows = (
        {"of_project": run.project, "of_run": run.run, "at": slot, "number": number}
        for number, slot in enumerate(slots)
    )
    execute_all(connection, update(drafts).where(*_THAT_DRAFT), rows)
    return len(slots)


def open_drafts(connection: Connection, run: RunKey, numbers: range) -> dict[int, Draft]:
    query = select(drafts.c.slot, drafts.c.body).where(run.owns(drafts), among(drafts.c.number, numbers))
    found = connection.execute(query.where(drafts.c.state == DraftState.OPEN).order_by(drafts.c.slot))
    return {slot: Draft.FromString(body) for slot, body in found}


def uploaded_cases(connection: Connection, run: RunKey) -> Iterator[Record]:
    return (row.case.record for row in all_rows(connection, run))
