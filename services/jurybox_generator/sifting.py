"""Accepting drafts or sending them back, until the order is met or its tries are used up."""

from collections import Counter
from collections.abc import Callable

from sqlalchemy import Connection

from jurybox_generator import queries
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_runtime.store.drafts import DraftState, read_drafts
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RunKey

MOST_TRIES = 5


def sent_back(run: RunKey, slot: int, draft: Draft, reason: str) -> Entry:
    draft.reasons.append(reason)
    return queries.draft_entry(
        run, slot, DraftState.OPEN if len(draft.reasons) < MOST_TRIES else DraftState.GIVEN_UP, draft
    )


def sift(run: RunKey, written: dict[int, Draft], objection: Callable[[Draft], str | None]) -> list[Entry]:
    entries = []
    for slot, draft in written.items():
        reason = objection(draft)
        entries.append(
            sent_back(run, slot, draft, reason)
            if reason
            else queries.draft_entry(run, slot, DraftState.ACCEPTED, draft)
        )
    return entries


def sum_up(connection: Connection, run: RunKey, generation: Generation) -> list[Draft]:
    """Note what was written and what fell short, and return what was written."""
    accepted = [
        draft
        for draft in read_drafts(connection, run, DraftState.ACCEPTED).values()
        if not (draft.HasField("position") or draft.HasField("copy_of"))
    ]
    given_up = list(read_drafts(connection, run, DraftState.GIVEN_UP).values())
    generation.wanted, generation.written = len(accepted) + len(given_up), len(accepted)
    generation.turned_down.update(
        Counter(reason for draft in accepted + given_up for reason in draft.reasons)
    )
    generation.shortfall.update(Counter(draft.reasons[-1] for draft in given_up))
    return accepted
