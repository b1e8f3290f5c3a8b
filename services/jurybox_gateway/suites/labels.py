"""The labels that a kept suite has: those of its calibration file, and those that reviewers gave."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select

from jurybox.batches import in_pages
from jurybox.errors import InputError
from jurybox.suite.settled import rubric_named, rubric_version, scale_of, settled
from jurybox_gateway.stored_labels import ITEMS_AT_ONCE, labelled_keys, labelled_records
from jurybox_gateway.suites.upload import KeptUpload
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.content import item_key
from jurybox_runtime.store.tables.annotation import labels


def set_aside(connection: Connection, project: str, suite: Suite) -> Counter[str]:
    """By rubric, the labels that were given under another wording and still name an option."""
    rubrics = {each.name: (rubric_version(each), scale_of(each)) for each in settled(suite).rubrics}
    columns = labels.c["rubric", "rubric_version", "label"]
    query: Any = select(*columns, func.count()).where(
        labels.c.project == project, labels.c.suite == suite.name
    )
    counts: Counter[str] = Counter()
    for rubric, version, label, count in connection.execute(query.group_by(*columns)):
        if rubric in rubrics and version != rubrics[rubric][0] and rubrics[rubric][1].match(label):
            counts[rubric] += count
    return counts


def standing_labels(connection: Connection, upload: KeptUpload) -> Iterator[Record]:
    """Each label that applies, once, as rows of a calibration file."""
    suite = settled(upload.suite)
    outdated = _outdated(connection, upload.project, suite)
    given: set[tuple[str, str, str]] = set()
    for row in upload.calibration():
        try:
            row.rubric = rubric_named(suite, row.rubric).name
        except InputError:
            continue
        exchange = _exchange(item_key(row))
        if (row.rubric, exchange) not in outdated:
            given.update((row.rubric, exchange, reviewer) for reviewer in row.human)
            yield row
    keys = labelled_keys(connection, upload.project, suite.name)
    for some in in_pages(keys, ITEMS_AT_ONCE):
        for row in labelled_records(connection, upload.project, suite, some):
            exchange = _exchange(item_key(row))
            for reviewer in [name for name in row.human if (row.rubric, exchange, name) in given]:
                del row.human[reviewer]
            if row.human or row.adjudicated:
                yield row


def _outdated(connection: Connection, project: str, suite: Suite) -> set[tuple[str, str]]:
    """The rubrics and exchanges whose stored labels are all set aside."""
    versions = {rubric.name: rubric_version(rubric) for rubric in suite.rubrics}
    query = select(*labels.c["rubric", "item", "rubric_version"]).distinct()
    found: dict[bool, set[tuple[str, str]]] = {True: set(), False: set()}
    for rubric, item, version in connection.execute(
        query.where(labels.c.project == project, labels.c.suite == suite.name)
    ):
        found[version == versions.get(rubric)].add((rubric, _exchange(item)))
    return found[False] - found[True]


def _exchange(item: str) -> str:
    """A file may leave out the context and the reference, which a stored label has from its case."""
    return item.partition(".")[0]
