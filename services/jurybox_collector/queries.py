"""The collector's table."""

from sqlalchemy import Connection, bindparam, select, update

from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import CheckOutcomes, Response
from jurybox_runtime.store.content import item_key
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import Row, among, answered, context_source, read_rows
from jurybox_runtime.store.statements import RevisionKey, RunKey, Values, execute_all, insert_or_replace
from jurybox_runtime.store.tables.collector import responses

# Stands for "no checks", which is also all that a response has had when it is first saved.
UNCHECKED = ""
# Is no digest of any checks, so the response is checked again.
CHECK_AGAIN = "again"


def read_batch(connection: Connection, run: RunKey, positions: range) -> list[tuple[Row, int, str]]:
    """Each row, with the revision that last asked for its response and the checks that it has had."""
    query = select(*responses.c["position", "revision", "checks_digest"])
    found = connection.execute(query.where(run.owns(responses), among(responses.c.position, positions)))
    stored = {position: (revision, checks) for position, revision, checks in found}
    return [
        (row, *stored.get(row.outline.position, (0, UNCHECKED)))
        for row in read_rows(connection, run, positions)
    ]


def response_entry(key: RevisionKey, position: int, case: Record, response: Response) -> Entry:
    return add_responses, {
        "project": key.project,
        "run": key.run,
        "position": position,
        "revision": key.revision,
        "cause": response.failure.cause or None,
        "stopped": False,
        "conversation": digest(case.conversation)[:16] if case.conversation else None,
        "latency_ms": response.latency_ms if response.HasField("latency_ms") else None,
        "checks_digest": UNCHECKED,
        "checks": b"",
        **_content(case, response),
    }


def context_values(position: int, item: str, case: Record, response: Response) -> Values:
    """For a saved response that has other passages now, and so is another item."""
    return {"at": position, "of_item": item, "checks_digest": CHECK_AGAIN, **_content(case, response)}


def _content(case: Record, response: Response) -> Values:
    has_text = response.HasField("text")
    return {
        "item": item_key(answered(case, response)) if has_text else None,
        "context_source": context_source(case, response) if has_text else None,
        "body": response.SerializeToString(),
    }


def add_responses(connection: Connection, rows: list[Values]) -> None:
    execute_all(connection, insert_or_replace(connection, responses, newer="revision"), rows)


def checks_values(
    position: int, item: str, checks_digest: str, stopped: bool, outcomes: CheckOutcomes
) -> Values:
    return {
        "at": position,
        "of_item": item,
        "checks_digest": checks_digest,
        "stopped": stopped,
        "checks": outcomes.SerializeToString(),
    }


def update_responses(connection: Connection, key: RevisionKey, *changes: list[Values]) -> None:
    mine = (
        key.of_run.owns(responses),
        responses.c.position == bindparam("at"),
        responses.c.revision <= key.revision,
        # A worker that stalled holds a response of its own, which lost to the one that is stored.
        responses.c.item == bindparam("of_item"),
    )
    for rows in filter(None, changes):
        connection.execute(update(responses).where(*mine).values(revision=key.revision), rows)
