"""Putting before reviewers the cases on which a disputed drop depends."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, update

from jurybox.batches import in_pages
from jurybox_aggregator.releases.parts import Part
from jurybox_core.comparisons import Comparison, Trend
from jurybox_core.policy import Subject
from jurybox_proto.item_pb2 import ITEM_STATUS_JURY
from jurybox_proto.review_pb2 import REVIEW_REASON_CHANGED
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.tables.aggregator import results


def queue_disputed(
    connection: Connection,
    parts: Sequence[Part],
    comparisons: Sequence[Comparison],
    unsettled: Mapping[Subject, Sequence[int]],
) -> None:
    """The jury was sure of them, so no run would queue them by itself."""
    disputed = (each for each in comparisons if each.trend is Trend.DISPUTED)
    by_jury = results.c.status == ITEM_STATUS_JURY, results.c.reason.is_(None)
    queue = update(results).where(*by_jury).values(reason=REVIEW_REASON_CHANGED)
    for subject in {subject for each in disputed for subject in each.members or [each.measure.subject]}:
        positions = unsettled.get(subject, ())
        for some in in_pages(positions, PAGE):
            rows = (
                results.c.rubric == subject.name,
                among(results.c.position, some),
            )
            for part in parts:
                connection.execute(queue.where(part.key.owns(results), *rows))
