"""Matching an imported sheet's rows to the items that reviewers saw."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox.errors import InputError
from jurybox.records.pairs import is_pair, responses_of, turned_round
from jurybox.suite.settled import rubric_named, rubric_version
from jurybox_gateway.intake import rows
from jurybox_gateway.items import CASES_AT_ONCE, reported_revision
from jurybox_gateway.runs import read_run
from jurybox_proto.bus_pb2 import ImportedLabel, LabelImport
from jurybox_proto.record_pb2 import CHOSEN_PLANTED, CHOSEN_RANDOM, CHOSEN_REVIEW, Record
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION, RUN_KIND_PLANTING, RunSpec
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.store.drafts import DraftState, read_drafts
from jurybox_runtime.store.rows import Row, among, read_revision, read_rows
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.gateway import cases

MAX_LABELS = 500_000
_ITEM_KEY = re.compile(r"(r[0-9a-f]+)-(\d{1,9})-(\d{1,9})")
_EDITED = (
    "the response is not the one that the run has. A label belongs to a response's text: undo the "
    "edit or, for a rewritten response, put the row in the `calibration:` file."
)


@dataclass(frozen=True)
class _Shown:
    """What a row of a sheet stands for, as a label that still lacks its reviewer."""

    record: Record
    label: ImportedLabel


@dataclass(frozen=True)
class _Stored:
    """What a revision has of some cases. `sampled` holds positions with their rubrics."""

    rows: dict[int, Row]
    sampled: set[tuple[int, str]]


class LabelMatcher:
    def __init__(self, project: str, run_id: str) -> None:
        self.imported = LabelImport()
        self.unlabelled_rows = 0
        self._project = project
        self._run_id = run_id
        self._revisions: dict[tuple[str, int], tuple[RevisionKey, RunSpec]] = {}
        self._positions: dict[str, int] = {}
        self._places: dict[tuple[str, int, str, str], str] = {}

    def add(self, connection: Connection, records: list[Record]) -> None:
        labelled = list(filter(rows.is_labelled, records))
        self.unlabelled_rows += len(records) - len(labelled)
        for page in in_pages(labelled, CASES_AT_ONCE):
            stored = self._stored(connection, page)
            for record in page:
                record.place = record.place or f"labelled record {len(self._places) + 1}"
                with rows.at(record.place):
                    rows.check_row(record)
                    self.imported.labels.extend(self._labels(connection, record, stored))
                    if len(self.imported.labels) > MAX_LABELS:
                        raise InputError(f"an import takes at most {MAX_LABELS:,} labels. Split the file.")

    def _stored(self, connection: Connection, records: list[Record]) -> dict[RevisionKey, _Stored]:
        wanted = defaultdict(set)
        for record in records:
            with suppress(InputError):  # it is raised again in its row's turn
                key, _, position = self._locate(connection, record)
                wanted[key].add(position)
        return {key: _read(connection, key, positions) for key, positions in wanted.items()}

    def _labels(
        self, connection: Connection, record: Record, stored: dict[RevisionKey, _Stored]
    ) -> Iterator[ImportedLabel]:
        key, spec, position = self._locate(connection, record)
        rubric = rubric_named(spec.suite, record.rubric)
        record.rubric = rubric.name
        rows.spell_labels(record, rubric)
        if spec.HasField("order"):
            shown = _on_planted_sheet(connection, key, spec, position, record)
        else:
            shown = _in_run(stored[key], key, position, record)
        rows.check_mode(shown.record, rubric)
        record = _as_stored(record, shown.record)
        shown.label.MergeFrom(
            ImportedLabel(suite=spec.suite.name, rubric=rubric.name, rubric_version=rubric_version(rubric))
        )
        for reviewer, option in (
            {**record.human, "": record.adjudicated} if record.adjudicated else record.human
        ).items():
            identity = key.run, position, rubric.name, reviewer
            if identity in self._places:
                raise InputError(f"this item is labelled already, in {self._places[identity]}. Keep one row.")
            self._places[identity] = record.place
            label = ImportedLabel(reviewer=reviewer, label=option)
            label.MergeFrom(shown.label)
            yield label

    def _locate(self, connection: Connection, record: Record) -> tuple[RevisionKey, RunSpec, int]:
        if record.item:
            parts = _ITEM_KEY.fullmatch(record.item.strip().lower())
            if parts is None:
                raise InputError(
                    f"the item {record.item[:60]!r} is not one that Jurybox wrote. "
                    "Leave that column as it was."
                )
            return *self._revision(connection, parts[1], int(parts[2])), int(parts[3])
        key, spec = self._revision(connection, self._run_id, 0)
        if not self._positions:
            stored = connection.execute(select(cases.c.position, cases.c.body).where(key.of_run.owns(cases)))
            self._positions = {Case.FromString(body).record.id: position for position, body in stored}
        if record.id not in self._positions:
            raise InputError(
                f"run {key.run} has no case {record.id!r}. Choose the run with --run or, for labelled "
                "responses from elsewhere, name the file as `calibration:`."
            )
        if not rows.has_response(record):
            raise InputError("the row has a label and no response. A label belongs to a response's text.")
        return key, spec, self._positions[record.id]

    def _revision(self, connection: Connection, run_id: str, revision: int) -> tuple[RevisionKey, RunSpec]:
        if (run_id, revision) not in self._revisions:
            run = read_run(connection, self._project, run_id)
            if run.kind == RUN_KIND_PLANTING:
                key = RevisionKey(self._project, run.id, run.revision)
            elif run.kind == RUN_KIND_EVALUATION:
                key = reported_revision(connection, self._project, run.id, revision)
            else:
                raise InputError(
                    f"run {run.id} asked no target, so it takes no labels. An audit's labels go in its file."
                )
            self._revisions[run_id, revision] = key, read_revision(connection, key).spec
        return self._revisions[run_id, revision]


def _read(connection: Connection, key: RevisionKey, positions: set[int]) -> _Stored:
    query = select(*results.c["position", "rubric"]).where(
        key.owns(results), among(results.c.position, positions), results.c.sampled
    )
    found = {row.outline.position: row for row in read_rows(connection, key.of_run, sorted(positions))}
    return _Stored(found, {(position, rubric) for position, rubric in connection.execute(query)})


def _in_run(stored: _Stored, key: RevisionKey, position: int, record: Record) -> _Shown:
    found = stored.rows.get(position)
    if found is None or found.outline.item is None:
        raise InputError(f"run {key.run} has no response for this row, so there is nothing to label.")
    if found.outline.identical:
        raise InputError("the two responses are the same, so the pair is a tie and takes no label.")
    # Without a `chosen` column, a row outside the sample may have been picked for its votes.
    chosen = record.chosen or (
        CHOSEN_RANDOM if (position, record.rubric) in stored.sampled else CHOSEN_REVIEW
    )
    return _Shown(found.record(), ImportedLabel(run_id=key.run, position=position, chosen=chosen))


def _on_planted_sheet(
    connection: Connection, key: RevisionKey, spec: RunSpec, slot: int, record: Record
) -> _Shown:
    """Only the generator's drafts say which rows were planted."""
    draft = read_drafts(connection, key.of_run, DraftState.ACCEPTED, range(slot, slot + 1)).get(slot)
    if draft is None or draft.record.rubric != record.rubric:
        raise InputError(f"run {key.run} wrote no such row. Leave the item and rubric columns as they were.")
    label = ImportedLabel(
        run_id=spec.order.planting.run_id, position=draft.position, chosen=CHOSEN_RANDOM, sheet=key.run
    )
    if not draft.HasField("position"):
        label.MergeFrom(ImportedLabel(chosen=CHOSEN_PLANTED, planted=draft.record))
    return _Shown(draft.record, label)


def _as_stored(row: Record, stored: Record) -> Record:
    """The row, with a pair's sides as the run has them. Only its texts say which way round it was seen."""
    if not is_pair(stored):
        if row.HasField("response") and not _likeness(row, stored):
            raise InputError(_EDITED)
        return row
    if is_pair(row):
        turned = turned_round(row)
        as_given, as_turned = _likeness(row, stored), _likeness(turned, stored)
        if not (as_given or as_turned):
            raise InputError(_EDITED)
        if as_given != as_turned:
            return row if as_given > as_turned else turned
    raise InputError(
        "nothing shows which way round the pair was seen. Leave response_a and response_b as they were."
    )


def _likeness(row: Record, stored: Record) -> int:
    """0 if a response is another one, and higher the more of them are unchanged.

    Only letters and digits must match, since a spreadsheet may have changed the rest, or retyped a number.
    """
    texts = list(zip(responses_of(row), responses_of(stored), strict=True))
    for given, known in texts:
        retyped = row.item and len(known) < 40 and not any(map(str.isalpha, known))
        if not retyped and re.sub(r"[\W_]+", "", given) != re.sub(r"[\W_]+", "", known):
            return 0
    return 1 + sum(given.split() == known.split() for given, known in texts)
