"""The random sample, and the disagreements among its reviewers."""

from collections.abc import Iterator
from functools import cached_property

from sqlalchemy import func, select

from jurybox.suite.settled import gate_locale
from jurybox_annotation.marks import in_dispute
from jurybox_annotation.reviewing.holds import State
from jurybox_annotation.reviewing.queues import Line, Opening
from jurybox_annotation.reviewing.workplace import Entry, Marked, Workplace
from jurybox_core.sampling import LABELLED_SHARE
from jurybox_proto.record_pb2 import CHOSEN_REVIEW
from jurybox_proto.review_pb2 import QUEUE_KIND_ADJUDICATION, QUEUE_KIND_SAMPLE, Queue
from jurybox_runtime.store.tables.annotation import holds, labels


def is_complete(sample: Marked, skipped: set[tuple[int, str]]) -> bool:
    """Whether every item has its labels and a majority, but for up to one in ten that reviewers skipped."""
    lacking = [entry for entry, mark in sample if not (mark.complete and mark.truth)]
    enough = len(sample) - len(lacking) >= LABELLED_SHARE * len(sample)
    return enough and all(entry.name in skipped for entry in lacking)


def given_up(place: Workplace) -> set[tuple[int, str]]:
    """The items of the sample that anyone has skipped, in labelling or in adjudication."""
    query = select(holds.c.position, holds.c.rubric).where(
        place.run.owns(holds),
        holds.c.queue.in_((QUEUE_KIND_SAMPLE, QUEUE_KIND_ADJUDICATION)),
        holds.c.state == State.SKIPPED,
    )
    return {(position, rubric) for position, rubric in place.connection.execute(query)}


class _OfTheSample(Line):
    @cached_property
    def sample(self) -> Marked:
        return [
            (entry, mark) for entry, mark in self.place.sample if self.at_desk(entry.rubric, entry.locale)
        ]

    def settles(self, entry: Entry) -> bool:
        """Each locale may have reviewers of its own, and waits for no other."""
        suite = self.place.suite
        alike = [
            each
            for each in self.sample
            if gate_locale(suite, each[0].locale) == gate_locale(suite, entry.locale)
        ]
        return is_complete(alike, given_up(self.place))


class SampleLine(_OfTheSample):
    kind = QUEUE_KIND_SAMPLE

    def openings(self) -> Iterator[Opening]:
        for entry, mark in self.sample:
            if not (mark.complete or self.has_labelled(mark)):
                yield Opening(entry, self.place.markers[entry.rubric].reviewers - len(mark.blind))

    def count(self, queue: Queue) -> None:
        for entry, mark in self.sample:
            needed = self.place.markers[entry.rubric].reviewers
            queue.total += needed
            queue.done += needed if mark.complete else len(mark.blind)
        self.count_openings(queue)


class AdjudicationLine(_OfTheSample):
    kind = QUEUE_KIND_ADJUDICATION

    def openings(self) -> Iterator[Opening]:
        for entry, mark in self._disputes:
            parties = mark.reviewed if entry.chosen == CHOSEN_REVIEW else mark.blind
            if self.desk.owner or self.desk.reviewer.casefold() not in map(str.casefold, parties):
                yield Opening(entry)

    def count(self, queue: Queue) -> None:
        queue.done = self.holds.labelled(self.kind, by_anyone=True)
        queue.total = queue.done + len(self._disputes)
        self.count_openings(queue)

    def settles(self, entry: Entry) -> bool:
        return not self._disputes if entry.chosen == CHOSEN_REVIEW else super().settles(entry)

    @cached_property
    def _disputes(self) -> Marked:
        """An item still short of reviewers is left out, so that the next of them is blind too."""
        blind = [(entry, mark) for entry, mark in self.sample if mark.complete and in_dispute(mark.blind)]
        entries = [
            entry for entry in self._labelled_differently_in_review() if entry.rubric in self.place.markers
        ]
        reviewed = zip(entries, self.place.marks(entries), strict=True)
        return blind + [(entry, mark) for entry, mark in reviewed if in_dispute(mark.reviewed)]

    def _labelled_differently_in_review(self) -> Iterator[Entry]:
        query = select(func.min(labels.c.position), *labels.c["rubric", "item", "locale"])
        query = query.where(
            self.place.run.owns(labels), labels.c.chosen == CHOSEN_REVIEW, labels.c.undo_time.is_(None)
        )
        query = query.group_by(*labels.c["rubric", "item", "locale"]).having(
            func.count(labels.c.label.distinct()) > 1
        )
        for position, rubric, item, locale in self.place.connection.execute(query):
            if self.at_desk(rubric, locale):
                yield Entry(position, rubric, item, locale, CHOSEN_REVIEW)
