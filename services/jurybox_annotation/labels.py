"""The store of labels. They belong to a suite's name, a rubric and a response's text, and outlive runs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.content import as_judged
from jurybox_runtime.store.rows import PAGE
from jurybox_runtime.store.statements import (
    Values,
    execute_all,
    insert_missing,
)
from jurybox_runtime.store.tables.annotation import labelled_items, labels

ADJUDICATOR = ""
FROM_FILE = "file"


@dataclass(frozen=True, slots=True)
class Label:
    reviewer: str
    label: str
    chosen: int
    rubric_version: str = ""
    locale: str = ""
    run: str | None = None
    position: int | None = None
    step: str = FROM_FILE
    suggested_by: str = ""
    create_time: float = 0


def labels_in(record: Record) -> Iterator[tuple[str, str]]:
    yield from sorted(record.human.items())
    if record.adjudicated:
        yield ADJUDICATOR, record.adjudicated


def stored_labels(
    connection: Connection, project: str, suite: str, items: Mapping[str, Collection[str]] | None = None
) -> dict[str, dict[str, list[Label]]]:
    """By rubric and item, the oldest first. `items` narrows them to some of each rubric's."""
    query = select(*labels.c[("rubric", "item", *Label.__slots__)])
    query = query.where(*of_suite(project, suite), labels.c.undo_time.is_(None))
    queries = [query]
    if items is not None:
        pages = ((rubric, page) for rubric, keys in items.items() for page in in_pages(sorted(keys), PAGE))
        queries = [query.where(labels.c.rubric == rubric, labels.c.item.in_(page)) for rubric, page in pages]
    found: dict[str, dict[str, list[Label]]] = defaultdict(dict)
    for each in queries:
        for rubric, item, *label in connection.execute(each.order_by(labels.c.create_time, labels.c.source)):
            found[rubric].setdefault(item, []).append(Label(*label))
    return found


def store_items(connection: Connection, project: str, records: dict[str, Record]) -> None:
    """Only what a judge may see is kept, so no label or vote can reach a prompt from here."""
    rows = (
        {
            "project": project,
            "item": item,
            "body": as_judged(record).SerializeToString(),
        }
        for item, record in sorted(records.items())
    )
    execute_all(connection, insert_missing(connection, labelled_items), rows)


def label_row(project: str, suite: str, rubric: str, item: str, source: str, label: Label) -> Values:
    own = {name: getattr(label, name) for name in Label.__slots__}
    return own | {
        "project": project,
        "suite": suite,
        "rubric": rubric,
        "item": item,
        "source": source,
        "body": b"",
    }


def of_suite(project: str, suite: str) -> tuple[Any, ...]:
    return labels.c.project == project, labels.c.suite == suite
