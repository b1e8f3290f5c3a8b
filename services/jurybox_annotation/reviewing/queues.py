"""What each queue still asks of one reviewer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from jurybox_annotation.marks import Mark
from jurybox_annotation.reviewing.holds import Holds
from jurybox_annotation.reviewing.workplace import Entry, Workplace
from jurybox_proto.review_pb2 import Desk, Queue, QueueKind


class Opening(NamedTuple):
    """An item that the reviewer could label, and how many labels it lacks."""

    entry: Entry
    lacking: int = 1


class Line(ABC):
    """A queue as it stands in one transaction, narrowed to the desk's rubric and locale."""

    kind: QueueKind.ValueType

    def __init__(self, place: Workplace, desk: Desk, holds: Holds) -> None:
        self.place = place
        self.desk = desk
        self.holds = holds

    @abstractmethod
    def openings(self) -> Iterable[Opening]:
        """In the order that they are handed out, skipped ones too."""

    @abstractmethod
    def count(self, queue: Queue) -> None: ...

    @abstractmethod
    def settles(self, entry: Entry) -> bool:
        """Whether the last step on that item ended a stretch of work that the report should take in."""

    def free(self) -> Iterator[Entry]:
        """The openings that the reviewer has not skipped, and that others' holds leave room in."""
        others = self.holds.held_by_others(self.kind)
        for entry, lacking in self.openings():
            if entry.name not in self.skipped and others[entry.name] < lacking:
                yield entry

    def progress(self) -> Queue:
        place = self.place
        queue = Queue(
            run_id=place.run.run, suite=place.suite.name, kind=self.kind, mine=self.holds.labelled(self.kind)
        )
        queue.create_time.FromMicroseconds(int(place.row.create_time * 1e6))
        self.count(queue)
        return queue

    @cached_property
    def skipped(self) -> set[tuple[int, str]]:
        return self.holds.skipped(self.kind)

    def at_desk(self, rubric: str, locale: str) -> bool:
        return self.desk.rubric in ("", rubric) and self.desk.locale in ("", locale)

    def count_openings(self, queue: Queue) -> None:
        openings = [entry for entry, _ in self.openings()]
        entries = [entry for entry in openings if entry.name not in self.skipped]
        queue.open, queue.skipped = len(entries), len(openings) - len(entries)
        queue.rubrics.extend(dict.fromkeys(entry.rubric for entry in entries))
        queue.locales.extend(sorted({entry.locale for entry in entries}))

    def has_labelled(self, mark: Mark) -> bool:
        return self.desk.reviewer.casefold() in map(str.casefold, mark.blind)
