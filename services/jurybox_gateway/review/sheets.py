"""Which of a revision's items go on a sheet for reviewers, as positions and rubrics."""

from sqlalchemy import Connection, select

from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import results

_ITEMS = select(results.c.position, results.c.rubric)


def unlabelled_sample(connection: Connection, key: RevisionKey) -> list[tuple[int, str]]:
    query = _ITEMS.where(key.owns(results), results.c.sampled, results.c.priority.is_not(None))
    return [(position, rubric) for position, rubric in connection.execute(query.order_by(results.c.priority))]


def for_review(connection: Connection, key: RevisionKey) -> list[tuple[int, str]]:
    query = _ITEMS.where(key.owns(results), results.c.reason.is_not(None))
    return [
        (position, rubric)
        for position, rubric in connection.execute(query.order_by(results.c.reason, results.c.position))
    ]
