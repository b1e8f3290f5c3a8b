"""Reading a suite's stored labels, for export."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select, tuple_

from jurybox.suite.settled import judge_models, rubric_version
from jurybox_proto.record_pb2 import CHOSEN_REVIEW, Record
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.statements import same_key
from jurybox_runtime.store.tables.annotation import labelled_items, labels

ITEMS_AT_ONCE = 200


def labelled_keys(connection: Connection, project: str, suite: str) -> Sequence[str]:
    query = select(labels.c.item).where(labels.c.project == project, labels.c.suite == suite)
    return connection.scalars(query.distinct().order_by(labels.c.item)).all()


def labelled_records(
    connection: Connection, project: str, suite: Suite, items: Sequence[str]
) -> list[Record]:
    """A row for each item and rubric, and another for any labels that were given because of a vote."""
    query: Any = select(
        *labels.c["item", "rubric", "reviewer", "label", "chosen", "suggested_by"], labelled_items.c.body
    )
    query = query.select_from(labels.join(labelled_items, same_key(labelled_items, labels)))
    query = query.where(labels.c.project == project, labels.c.suite == suite.name, labels.c.item.in_(items))
    query = query.where(labels.c.undo_time.is_(None))
    query = query.where(
        tuple_(labels.c.rubric, labels.c.rubric_version).in_(
            [(each.name, rubric_version(each)) for each in suite.rubrics]
        )
    )
    models = {rubric.name: judge_models(suite, rubric).values() for rubric in suite.rubrics}
    records: dict[tuple[str, str, bool], Record] = {}
    for item, rubric, reviewer, label, chosen, suggested_by, body in connection.execute(
        query.order_by(labels.c.item, labels.c.rubric, labels.c.create_time)
    ):
        if suggested_by in models[rubric]:  # a file could not say which judge must not be graded on it
            chosen = CHOSEN_REVIEW
        record = records.setdefault((item, rubric, chosen == CHOSEN_REVIEW), Record.FromString(body))
        record.rubric, record.chosen = rubric, chosen
        if reviewer:
            record.human[reviewer] = label
        else:
            record.adjudicated = label
    return list(records.values())
