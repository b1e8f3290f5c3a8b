"""A release's record: all that its decision rests on, as JSON Lines, sealed by a hash of those lines.

Each line says what it is `of`. Most are rows as the services stored them, so that the same code can
work the decision out again.
"""

import hashlib
import zlib
from collections.abc import Iterator
from typing import Any

import orjson
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select

from jurybox.batches import in_pages
from jurybox_aggregator.releases.parts import part_keys
from jurybox_proto.bus_pb2 import Ending, Plan
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import Report
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import Case, CheckOutcomes, Response
from jurybox_runtime.judge_prompt import instructions_for
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import PAGE, read_revision
from jurybox_runtime.store.statements import RevisionKey, columns_of
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.annotation import draws, labelled_items, labels, marks
from jurybox_runtime.store.tables.collector import responses
from jurybox_runtime.store.tables.gateway import cases, revisions, runs
from jurybox_runtime.store.tables.judge_runner import probes, votes
from jurybox_runtime.store.tables.releases import release_records
from jurybox_runtime.store.tables.runtime import spend

HEADING, PROMPT, DECISION, SEAL = "jurybox release record", "prompt", "decision", "seal"
VERSION = 1
PIECE_BYTES = 1_000_000
# Each table of the record, with the messages that its columns hold.
TABLES: dict[Table, dict[str, type[Message]]] = {
    runs: {},
    revisions: {"spec": RunSpec},
    progress: {"ending": Ending, "plan": Plan},
    cases: {"body": Case},
    responses: {"checks": CheckOutcomes, "body": Response},
    draws: {},
    marks: {},
    votes: {"body": Vote},
    probes: {"body": Vote},
    spend: {},
    labels: {"body": GivenLabel},
    labelled_items: {"body": Record},
}


def store_record(database: Database, connection: Connection, key: RevisionKey, report: Report) -> str:
    """Returns its digest."""
    seal, piece, number = hashlib.sha256(), bytearray(), 0

    def store() -> None:
        with database.writing() as writer:
            if not number:  # an earlier attempt may have got part of the way
                writer.execute(delete(release_records).where(key.owns(release_records)))
            row = {"number": number, "body": zlib.compress(piece, 1)}
            writer.execute(insert(release_records), columns_of(key) | row)

    for entry in _entries(connection, key, report):
        if len(piece) >= PIECE_BYTES:
            store()
            piece, number = bytearray(), number + 1
        seal.update(written := line(entry))
        piece += written
    piece += seal_line(seal.hexdigest())
    store()
    return seal.hexdigest()


def line(entry: dict[str, Any]) -> bytes:
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)


def seal_line(digest: str) -> bytes:
    return line({"of": SEAL, "sha256": digest})


def _entries(connection: Connection, release: RevisionKey, report: Report) -> Iterator[dict[str, Any]]:
    yield {"of": HEADING, "version": VERSION, **columns_of(release)}
    yield {"of": DECISION, "decision": report.decision, "reasons": list(map(_plain, report.reasons))}
    yield from _prompts(read_revision(connection, release).spec, report)
    keys = [release, *part_keys(connection, release).values()]
    for table in TABLES:
        if "run" in table.primary_key.columns:
            for key in keys:
                owner = key if "revision" in table.primary_key.columns else key.of_run
                yield from _rows(connection, table, owner.owns(table))
    yield from _rows(connection, labels, labels.c.project == release.project, labels.c.suite == report.suite)
    from_outside = select(marks.c.item).where(marks.c.slot < 0)
    items = sorted({item for key in keys for item in connection.scalars(from_outside.where(key.owns(marks)))})
    for some in in_pages(items, PAGE):
        page = labelled_items.c.item.in_(some)
        yield from _rows(connection, labelled_items, labelled_items.c.project == release.project, page)


def _prompts(spec: RunSpec, report: Report) -> Iterator[dict[str, Any]]:
    rubrics = {rubric.name: rubric for rubric in spec.suite.rubrics}
    for result in report.rubrics:
        for name in rubrics[result.name].judges:
            if (judge := spec.suite.judges[name]).model:
                text = instructions_for(rubrics[result.name], judge, result.locale)
                yield {
                    "of": PROMPT,
                    "rubric": result.name,
                    "judge": name,
                    "locale": result.locale,
                    "text": text,
                }


def _rows(connection: Connection, table: Table, *where: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    query = select(table).where(*where).order_by(*table.primary_key).execution_options(yield_per=100)
    names = [str(column.name) for column in table.c]
    for row in connection.execute(query):
        entry = {"of": table.name, **dict(zip(names, row, strict=True))}
        for column, kind in TABLES[table].items():
            entry[column] = None if entry[column] is None else _plain(kind.FromString(entry[column]))
        yield entry


def _plain(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True)
