"""A run, as its reviewers meet it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from jurybox.errors import InputError, NotFoundError
from jurybox.suite.settled import rubric_named
from jurybox_annotation.drawing import read_order
from jurybox_annotation.labels import stored_labels
from jurybox_annotation.marks import Mark, Marker, labels_for
from jurybox_proto.generation_pb2 import Draft
from jurybox_proto.record_pb2 import CHOSEN_PLANTED, CHOSEN_RANDOM, CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import Report
from jurybox_proto.review_pb2 import ItemName
from jurybox_proto.run_pb2 import RUN_KIND_PLANTING, RUN_STATE_FINISHED
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.content import item_key, keys_that_apply
from jurybox_runtime.store.drafts import DraftState, read_drafts
from jurybox_runtime.store.pinned import written_report
from jurybox_runtime.store.rows import read_revision, read_rows
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.aggregator import progress, reports
from jurybox_runtime.store.tables.gateway import runs


class Entry(NamedTuple):
    """An item in a queue."""

    position: int
    rubric: str
    item: str
    locale: str
    chosen: int
    reason: int = 0

    @property
    def name(self) -> tuple[int, str]:
        return self.position, self.rubric


Marked = list[tuple[Entry, Mark]]


class Workplace:
    """It goes by the run's latest report or, for a planting run, by its finished sheet."""

    def __init__(self, connection: Connection, project: str, run_id: str) -> None:
        self.connection = connection
        self.run = RunKey(project, run_id)
        self.row: Any = (
            run_id.isprintable() and connection.execute(select(runs).where(self.run.owns(runs))).first()
        )
        if not self.row:
            raise NotFoundError(f"There is no run {run_id!r}.")
        self.planting = self.row.kind == RUN_KIND_PLANTING
        self.revision = read_revision(connection, self.run.at(self._ready_revision()))
        self.key, self.suite = self.revision.key, self.revision.spec.suite
        self.markers = {rubric.name: Marker(self.suite, rubric) for rubric in self.suite.rubrics}

    @property
    def takes_labels(self) -> bool:
        return self.planting or bool(self.revision.spec.target)

    @property
    def home(self) -> RunKey:
        """The run that its labels serve."""
        return (
            RunKey(self.run.project, self.revision.spec.order.planting.run_id) if self.planting else self.run
        )

    @cached_property
    def drafts(self) -> dict[int, Draft]:
        return read_drafts(self.connection, self.run, DraftState.ACCEPTED)

    @cached_property
    def report(self) -> Report:
        return written_report(self.connection, self.key)

    @cached_property
    def sample(self) -> Marked:
        """Each text once. It is read once, so a call that changes a label does that before it looks here."""
        first: dict[tuple[str, str], Entry] = {}
        for entry in self._sheet() if self.planting else self._drawn():
            first.setdefault((entry.rubric, entry.item), entry)
        return list(zip(first.values(), self.marks(list(first.values())), strict=True))

    def at_home(self) -> "Workplace":
        return Workplace(self.connection, self.run.project, self.home.run) if self.planting else self

    def check_takes_labels(self) -> None:
        if not self.takes_labels:
            raise InputError(
                f"Run {self.run.run} asked no target, so it takes no labels. "
                "An audit's labels go in its file."
            )

    def rubric(self, name: str) -> Rubric:
        try:
            return rubric_named(self.suite, name)
        except InputError as error:
            raise NotFoundError(f"In run {self.run.run}, {error}") from None

    def name(self, entry: Entry) -> ItemName:
        return ItemName(run_id=self.run.run, position=entry.position, rubric=entry.rubric)

    def entry(self, name: ItemName) -> Entry:
        """Any item of the run, as one that someone picked out."""
        rubric = self.rubric(name.rubric)
        for row in read_rows(self.connection, self.run, [name.position]):
            if row.outline.item and row.outline.open_to(rubric):
                return Entry(name.position, rubric.name, row.outline.item, row.outline.locale, CHOSEN_REVIEW)
        raise NotFoundError(
            f"Run {self.run.run} has no response there that could take a label. One that a hard check "
            "stopped takes none, except under a veto rubric."
        )

    def records(self, entries: Iterable[Entry]) -> dict[int, Record]:
        positions = {entry.position for entry in entries}
        if self.planting:
            return {slot: self.drafts[slot].record for slot in positions}
        return {row.outline.position: row.record() for row in read_rows(self.connection, self.run, positions)}

    def record(self, entry: Entry) -> Record:
        return self.records([entry])[entry.position]

    def position_at_home(self, entry: Entry) -> int | None:
        """None for a planted failure, which is in no run."""
        if not self.planting:
            return entry.position
        return None if entry.chosen == CHOSEN_PLANTED else self.drafts[entry.position].position

    def marks(self, entries: Sequence[Entry]) -> list[Mark]:
        """What each item's labels come to now."""
        items = defaultdict(set)
        for entry in entries:
            items[entry.rubric].update(keys_that_apply(entry.item))
        stored = stored_labels(self.connection, self.run.project, self.suite.name, items)
        return [
            self.markers[entry.rubric].mark(
                entry.position, entry.item, entry.locale, labels_for(entry.item, stored[entry.rubric])
            )
            for entry in entries
        ]

    def _sheet(self) -> list[Entry]:
        return [
            Entry(
                slot,
                draft.record.rubric,
                item_key(draft.record),
                draft.record.locale,
                CHOSEN_RANDOM if draft.HasField("position") else CHOSEN_PLANTED,
            )
            for slot, draft in self.drafts.items()
        ]

    def _drawn(self) -> list[Entry]:
        """A response's rubrics stand together, so that it is read once."""
        rubrics = list(self.markers)
        order = [row for row in read_order(self.connection, self.run) if row.rubric in rubrics]
        order.sort(key=lambda row: (row.step, row.priority, rubrics.index(row.rubric)))
        return [Entry(row.position, row.rubric, row.item, row.locale, CHOSEN_RANDOM) for row in order]

    def _ready_revision(self) -> int:
        query = select(func.max(reports.c.revision)).where(self.run.owns(reports))
        if self.planting:
            query = select(progress.c.revision).where(
                self.run.owns(progress), progress.c.state == RUN_STATE_FINISHED
            )
        if revision := self.connection.scalar(query):
            return int(revision)
        raise NotFoundError(f"Run {self.run.run} has nothing to label yet.")
