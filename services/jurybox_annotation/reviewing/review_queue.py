"""The items that a report leaves to people, the most consequential first."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from sqlalchemy import func, select, tuple_

from jurybox.batches import in_pages
from jurybox.phrases import word_for
from jurybox_annotation.reviewing.queues import Line, Opening
from jurybox_annotation.reviewing.workplace import Entry
from jurybox_proto.record_pb2 import CHOSEN_REVIEW
from jurybox_proto.review_pb2 import QUEUE_KIND_REVIEW, REVIEW_REASON_WITHHELD, Queue, ReviewReason
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.annotation import labels

FIRST_PAGE, LARGEST_PAGE = 20, 1000
KEPT_TOTALS = 64
_ORDER = results.c["reason", "position", "rubric"]
# By reason, rubric and locale.
Totals = Counter[tuple[int, str, str]]
# A report never changes, and counting a large one takes longer than all else in a call.
_totals_of_reports: dict[tuple[object, float], Totals] = {}


class ReviewLine(Line):
    kind = QUEUE_KIND_REVIEW

    def openings(self) -> Iterator[Opening]:
        for page in self._pages():
            entries = [entry for entry in page if entry.name not in self._labelled_since]
            marks = self.place.marks(entries)  # another case may have had the same text
            yield from (
                Opening(entry)
                for entry, mark in zip(entries, marks, strict=True)
                if not (mark.label or mark.reviewed)
            )

    def count(self, queue: Queue) -> None:
        queue.done = self.holds.labelled(self.kind, by_anyone=True)
        queue.total = queue.done + self._left.total()
        skipped = self._among(self.skipped - self._labelled_since)
        queue.skipped, queue.open = skipped.total(), (self._left - skipped).total()
        queue.rubrics.extend(
            name for name in self.place.markers if any(name == rubric for _, rubric, _ in self._left)
        )
        queue.locales.extend(sorted({locale for *_, locale in self._left}))
        for (reason, _, _), count in (self._left - skipped).items():
            queue.reasons[word_for(ReviewReason, reason)] += count

    def settles(self, entry: Entry) -> bool:
        """Once the veto failures are all ruled on, say, the report should not wait for the splits."""
        return not any(reason == entry.reason for reason, *_ in self._left - self._among(self.skipped))

    @cached_property
    def _left(self) -> Totals:
        key = self.place.key, self.place.revision.create_time
        if (totals := _totals_of_reports.get(key)) is None:
            if len(_totals_of_reports) >= KEPT_TOTALS:
                _totals_of_reports.clear()
            totals = _totals_of_reports[key] = self._count()
        return self._at_desk(totals) - self._among(self._labelled_since)

    @cached_property
    def _labelled_since(self) -> set[tuple[int, str]]:
        """The items that the report does not know to be labelled, with every other case of the same text."""
        place = self.place
        query = (
            select(labels.c.rubric, labels.c.item)
            .distinct()
            .where(place.run.owns(labels), labels.c.undo_time.is_(None))
        )
        given = {
            (rubric, item)
            for rubric, item in place.connection.execute(
                query.where(labels.c.create_time >= place.revision.create_time)
            )
        }
        return {
            (position, rubric)
            for page in in_pages(sorted({item for _, item in given}), PAGE)
            for position, rubric, item in place.connection.execute(
                select(*results.c["position", "rubric", "item"]).where(
                    place.key.owns(results), results.c.item.in_(page)
                )
            )
            if (rubric, item) in given
        }

    def _pages(self) -> Iterator[list[Entry]]:
        query = select(*results.c["position", "rubric", "item", "locale", "reason"]).where(*self._queued())
        query = query.filter_by(
            **{name: wanted for name in ("rubric", "locale") if (wanted := getattr(self.desk, name))}
        )
        rest, size = query, min(FIRST_PAGE + len(self._labelled_since), LARGEST_PAGE)
        while rows := self.place.connection.execute(rest.order_by(*_ORDER).limit(size)).all():
            for page in in_pages(rows, FIRST_PAGE):
                yield [
                    Entry(row.position, row.rubric, row.item, row.locale, CHOSEN_REVIEW, row.reason)
                    for row in page
                ]
            rest, size = (
                query.where(tuple_(*_ORDER) > (rows[-1].reason, rows[-1].position, rows[-1].rubric)),
                LARGEST_PAGE,
            )

    def _queued(self) -> list[Any]:
        """A withheld item of the sample is left to the sample, where its label tests the judges too."""
        in_sample = (
            (results.c.reason == REVIEW_REASON_WITHHELD) & results.c.sampled & results.c.priority.is_not(None)
        )
        return [self.place.key.owns(results), results.c.reason > 0, ~in_sample]

    def _count(self) -> Totals:
        columns = results.c["reason", "rubric", "locale"]
        query = select(*columns, func.count().label("total")).where(*self._queued()).group_by(*columns)
        rows = self.place.connection.execute(query)
        return Counter({(row.reason, row.rubric, row.locale): row.total for row in rows})

    def _among(self, names: Collection[tuple[int, str]]) -> Totals:
        query = select(*results.c["position", "rubric", "reason", "locale"]).where(*self._queued())
        rows = (
            row
            for page in in_pages(sorted({position for position, _ in names}), PAGE)
            for row in self.place.connection.execute(query.where(among(results.c.position, page)))
        )
        return self._at_desk(
            Counter(
                (reason, rubric, locale)
                for position, rubric, reason, locale in rows
                if (position, rubric) in names
            )
        )

    def _at_desk(self, totals: Totals) -> Totals:
        return Counter({key: count for key, count in totals.items() if self.at_desk(key[1], key[2])})
