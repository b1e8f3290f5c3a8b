"""Labels that come many at once: from a calibration file, a sheet or a rubric's earlier wording."""

import time
from itertools import groupby

from sqlalchemy import Connection, bindparam, delete, select, update

from jurybox.batches import in_pages
from jurybox.suite.settled import rubric_named, rubric_version, scale_of
from jurybox_annotation.drawing import step_names
from jurybox_annotation.labels import FROM_FILE, Label, label_row, labels_in, of_suite, store_items
from jurybox_proto.bus_pb2 import LabelImport
from jurybox_proto.record_pb2 import CHOSEN_CURATED
from jurybox_proto.service_pb2 import ImportLabelsResponse, KeepLabelsRequest, KeepLabelsResponse
from jurybox_runtime.store.content import item_key
from jurybox_runtime.store.pinned import calibration_records
from jurybox_runtime.store.rows import PAGE, Revision, read_rows
from jurybox_runtime.store.statements import (
    RunKey,
    execute_all,
    insert_missing,
    insert_or_replace,
    lock,
)
from jurybox_runtime.store.tables.annotation import labels

_NATURAL_KEY = ("rubric", "item", "reviewer")


def follow_calibration_file(connection: Connection, revision: Revision) -> None:
    """Make the suite's labels from a file match the file as it was submitted.

    A label that is unchanged keeps the rubric version that it first came under, so that a change to
    the rubric sets it aside like any other.
    """
    project, suite = revision.key.project, revision.spec.suite
    lock(connection, project, "labels", suite.name)
    from_file = (*of_suite(project, suite.name), labels.c.source == FROM_FILE)
    query = select(*labels.c[(*_NATURAL_KEY, "label", "rubric_version", "create_time")]).where(*from_file)
    earlier = {tuple(row[:4]): tuple(row[4:]) for row in connection.execute(query)}
    versions, now = {rubric.name: rubric_version(rubric) for rubric in suite.rubrics}, time.time()
    connection.execute(delete(labels).where(*from_file, labels.c.rubric.in_(versions)))
    for page in in_pages(calibration_records(connection, revision.key), PAGE):
        records = [(item_key(record), record) for record in page]
        store_items(connection, project, dict(records))
        rows = []
        for item, record in records:
            for reviewer, label in labels_in(record):
                first = earlier.get((record.rubric, item, reviewer, label), (versions[record.rubric], now))
                stored = Label(
                    reviewer,
                    label,
                    record.chosen or CHOSEN_CURATED,
                    first[0],
                    record.locale,
                    create_time=first[1],
                )
                rows.append(label_row(project, suite.name, record.rubric, item, FROM_FILE, stored))
        execute_all(connection, insert_or_replace(connection, labels), rows)


def store_import(
    connection: Connection, project: str, source: str, imported: LabelImport
) -> ImportLabelsResponse:
    response, now = ImportLabelsResponse(labels=len(imported.labels)), time.time()
    in_order = sorted(imported.labels, key=lambda label: (label.run_id, label.position))
    for (run, suite, _), group in groupby(
        in_order, lambda label: (label.run_id, label.suite, label.position // PAGE)
    ):
        page = list(group)
        rows = read_rows(connection, RunKey(project, run), {label.position for label in page})
        in_run = {row.outline.position: row.record() for row in rows}
        records = [label.planted if label.HasField("planted") else in_run[label.position] for label in page]
        items = list(map(item_key, records))
        store_items(connection, project, dict(zip(items, records, strict=True)))
        query = select(*labels.c[(*_NATURAL_KEY, "label")]).order_by(labels.c.create_time)
        query = query.where(
            *of_suite(project, suite),
            labels.c.item.in_(set(items)),
            labels.c.source != source,
            labels.c.undo_time.is_(None),
        )
        earlier = {
            (row.rubric, row.item, row.reviewer.casefold()): row.label for row in connection.execute(query)
        }
        steps = step_names(connection, RunKey(project, run), {label.position for label in page})
        values = []
        for given, item, record in zip(page, items, records, strict=True):
            home, position = (None, None) if given.HasField("planted") else (run, given.position)
            step = given.sheet or steps.get((given.position, given.rubric), source)
            label = Label(
                given.reviewer,
                given.label,
                given.chosen,
                given.rubric_version,
                record.locale,
                home,
                position,
                step,
                create_time=now,
            )
            values.append(label_row(project, suite, given.rubric, item, source, label))
            response.replaced += (
                earlier.get((given.rubric, item, given.reviewer.casefold()), given.label) != given.label
            )
        execute_all(connection, insert_missing(connection, labels), values)
    return response


def keep(connection: Connection, project: str, request: KeepLabelsRequest) -> KeepLabelsResponse:
    rubric = rubric_named(request.suite, request.rubric)
    version, scale = rubric_version(rubric), scale_of(rubric)
    aside = (
        *of_suite(project, request.suite.name),
        labels.c.rubric == rubric.name,
        labels.c.rubric_version != version,
    )
    response = KeepLabelsResponse()
    given = connection.scalars(select(labels.c.label).where(*aside)).all()
    for label in set(given):
        if option := scale.match(label):
            kept = update(labels).where(*aside, labels.c.label == bindparam("given"))
            response.kept += connection.execute(
                kept.values(rubric_version=version, label=option), {"given": label}
            ).rowcount
    response.left_aside = len(given) - response.kept
    return response
