"""Pinning a revision's sample and labels, so that later labels cannot change its report."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count

from sqlalchemy import Connection, delete, func, select

from jurybox.suite.settled import gate_locale
from jurybox_annotation.drawing import Drawn, skipped_items, steps_drawn, store_order
from jurybox_annotation.importing import follow_calibration_file
from jurybox_annotation.labels import Label, labels_in, stored_labels
from jurybox_annotation.marks import Mark
from jurybox_annotation.matching import RubricMatching
from jurybox_annotation.regressions import judges_by_item
from jurybox_core.digest import Digest
from jurybox_core.sampling import priority
from jurybox_proto.record_pb2 import CHOSEN_RANDOM
from jurybox_proto.run_pb2 import RunSpec
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import all_rows, outline_pages, read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of, execute_all, insert_missing
from jurybox_runtime.store.tables.annotation import draws, marks
from jurybox_runtime.store.tables.gateway import cases
from jurybox_runtime.store.tables.judge_runner import votes


def mark_revision(database: Database, key: RevisionKey, *, early: bool) -> int:
    """Returns how many items every candidate judge is to be asked about.

    `early` is before the responses are in: no sample is drawn, and every labelled item is from outside.
    """
    with database.writing() as connection:
        revision = read_revision(connection, key)
        spec = revision.spec
        if revision.submitted and not spec.audit:
            follow_calibration_file(connection, revision)
        stored = {} if spec.audit else stored_labels(connection, key.project, spec.suite.name)
    with database.reading() as connection:
        seed, order = None if early else _seed(connection, key.of_run), list[Drawn]()
        if spec.audit:
            found = list(_recorded_marks(connection, key.of_run, spec))
        else:
            found, order = _matched_marks(connection, key, spec, seed, stored)
    numbered = _number(found, spec)
    with database.writing() as connection:
        if not early:
            connection.execute(insert_missing(connection, draws), columns_of(key.of_run) | {"seed": seed})
            store_order(connection, key.of_run, order)
        connection.execute(delete(marks).where(key.owns(marks)))
        owner = columns_of(key)
        execute_all(
            connection, insert_missing(connection, marks), ({**owner, **mark.values()} for mark in found)
        )
    return numbered


def _seed(connection: Connection, run: RunKey) -> str:
    """The responses themselves, so the same run draws the same sample anywhere, and any change draws anew.

    A sample that outlived a change would flatter it: teams fix the failures that they were shown.
    """
    if seed := connection.scalar(select(draws.c.seed).where(run.owns(draws))):
        return str(seed)
    responses = Digest()
    for page in outline_pages(connection, run):
        responses.add(*(outline.item or "" for outline in page))
    return responses.hex()


def _matched_marks(
    connection: Connection,
    key: RevisionKey,
    spec: RunSpec,
    seed: str | None,
    stored: dict[str, dict[str, list[Label]]],
) -> tuple[list[Mark], list[Drawn]]:
    """With no seed there are no responses yet, and only the cases' locales are known."""
    run, suite = key.of_run, spec.suite
    steps = steps_drawn(connection, run)
    matchings = [
        RubricMatching(suite, rubric, run.run, stored.get(rubric.name, {}), steps) for rubric in suite.rubrics
    ]
    if seed is not None:
        for outline in chain.from_iterable(outline_pages(connection, run)):
            place = priority(seed, outline.position)
            for matching in matchings:
                matching.add(outline, place)
    else:
        locales = connection.scalars(select(cases.c.locale).where(run.owns(cases)).distinct()).all()
        for matching in matchings:
            matching.expect(locales)
    slots = _outside_slots(connection, key)
    kept, skipped = judges_by_item(connection, run.project, suite), skipped_items(connection, run)
    found = [
        mark
        for rubric, matching in zip(suite.rubrics, matchings, strict=True)
        for mark in matching.marks(slots, kept[rubric.name], skipped, spec)
    ]
    return found, [row for matching in matchings for row in matching.order()]


def _outside_slots(connection: Connection, key: RevisionKey) -> dict[str, int]:
    """A slot below zero for each item that is looked up. Votes are kept by slot, so none changes hands."""
    given = connection.execute(select(marks.c.item, marks.c.slot).where(key.owns(marks), marks.c.slot < 0))
    slots = {row.item: row.slot for row in given}
    voted_on = connection.scalar(select(func.min(votes.c.slot)).where(key.owns(votes)))
    return defaultdict(count(min(0, voted_on or 0, *slots.values()) - 1, -1).__next__, slots)


def _recorded_marks(connection: Connection, run: RunKey, spec: RunSpec) -> Iterator[Mark]:
    """In an audit each row brings its own labels, and a labelled row is taken as drawn at random."""
    rubrics = {rubric.name: rubric for rubric in spec.suite.rubrics}
    for row in all_rows(connection, run):
        for assessment in row.case.assessments:
            if not row.outline.open_to(rubrics[assessment.rubric]):
                continue
            chosen = assessment.chosen or CHOSEN_RANDOM
            mark = Mark(row.outline.position, assessment.rubric, row.outline.item or "", row.outline.locale)
            mark.apply(Label(reviewer, label, chosen) for reviewer, label in labels_in(assessment))
            mark.sampled = mark.random = mark.seen and chosen == CHOSEN_RANDOM
            mark.look = 0
            yield mark


def _number(found: list[Mark], spec: RunSpec) -> int:
    """Number what tests the judges and, where nothing does yet, the sample that soon will."""
    tested = {(mark.rubric, gate_locale(spec.suite, mark.locale)) for mark in found if mark.truth}
    numbered = 0
    for mark in sorted(found, key=lambda mark: (mark.slot, mark.rubric)):
        awaited = mark.sampled and (mark.rubric, gate_locale(spec.suite, mark.locale)) not in tested
        if mark.truth or awaited or mark.regression_for or spec.audit:
            mark.number, numbered = numbered, numbered + 1
    return numbered
