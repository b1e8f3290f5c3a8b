"""Reading a revision's report and items."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from sqlalchemy import Connection, func, select

from jurybox.batches import in_pages
from jurybox.errors import NotFoundError
from jurybox.suite.settled import scale_of
from jurybox_core.retrieval import MISSED, RETRIEVED
from jurybox_core.scale import Scale
from jurybox_gateway.review.sheets import for_review, unlabelled_sample
from jurybox_gateway.runs import read_run
from jurybox_proto import item_pb2
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_UNSCORED
from jurybox_proto.item_pb2 import Item
from jurybox_proto.record_pb2 import CHOSEN_CURATED, CHOSEN_PLANTED, CHOSEN_RANDOM, CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import Report
from jurybox_proto.service_pb2 import SELECTION_REVIEW, SELECTION_SAMPLE, StreamItemsRequest
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.pinned import written_report
from jurybox_runtime.store.rows import Row, among, read_revision, read_rows
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.store.tables.aggregator import reports, results
from jurybox_runtime.store.tables.annotation import labelled_items, marks
from jurybox_runtime.store.tables.judge_runner import votes

CASES_AT_ONCE = 100


@dataclass(frozen=True)
class Listing:
    """Which items to send, in pages of cases. `wanted` narrows them to some rubrics, for labelling."""

    key: RevisionKey
    suite: Suite
    pages: Sequence[Sequence[int]]
    wanted: Collection[tuple[int, str]] | None


def item_key(key: RevisionKey, position: int) -> str:
    return f"{key.run}-{key.revision}-{position}"


def reported_revision(connection: Connection, project: str, run_id: str, revision: int) -> RevisionKey:
    run = RunKey(project, read_run(connection, project, run_id).id)
    query = select(func.max(reports.c.revision)).where(run.owns(reports))
    found = connection.scalar(query.where(reports.c.revision == revision) if revision else query)
    if found is None:
        raise NotFoundError(
            f"Run {run.run} has no report" + (f" of revision {revision}." if revision else " yet.")
        )
    return run.at(found)


def read_report(connection: Connection, project: str, run_id: str, revision: int) -> Report:
    key = reported_revision(connection, project, run_id, revision)
    return written_report(connection, key)


def list_items(connection: Connection, project: str, request: StreamItemsRequest) -> Listing:
    key = reported_revision(connection, project, request.run_id, request.revision)
    suite = read_revision(connection, key).spec.suite
    wanted = None
    positions: Sequence[int] = range(read_run(connection, project, key.run).cases)
    if request.selection in (SELECTION_SAMPLE, SELECTION_REVIEW):
        sample = request.selection == SELECTION_SAMPLE
        chosen = (unlabelled_sample if sample else for_review)(connection, key)
        wanted, positions = set(chosen), list(dict.fromkeys(position for position, _ in chosen))
    pages = list(in_pages(positions, CASES_AT_ONCE))
    return Listing(key, suite, pages, wanted)


def read_items(connection: Connection, listing: Listing, positions: Sequence[int]) -> list[Item]:
    key, suite = listing.key, listing.suite
    rows = {row.outline.position: row for row in read_rows(connection, key.of_run, positions)}
    query = select(
        *results.c["position", "rubric", "status", "label", "disagreement", "sampled", "retrieval"]
    )
    found = {
        (result.position, result.rubric): result
        for result in connection.execute(query.where(key.owns(results), among(results.c.position, positions)))
    }
    rubrics = {rubric.name: (scale_of(rubric), list(rubric.judges)) for rubric in suite.rubrics} or {
        "": (Scale(), [])
    }
    blind = listing.wanted is not None
    cast, human = ({}, {}) if blind else _opinions(connection, key, positions)
    items = []
    for position in positions:
        shared = _about_the_case(key, rows[position])
        for rubric, (scale, judges) in rubrics.items():
            result = found.get((position, rubric))
            if result is None or (listing.wanted is not None and (position, rubric) not in listing.wanted):
                continue
            item = Item()
            item.CopyFrom(shared)
            item.rubric, item.sampled = rubric, result.sampled
            if not blind:
                item.retrieval = result.retrieval if result.retrieval in (RETRIEVED, MISSED) else ""
                _add_ruling(item, result, scale)
                _add_labels(item, human.get((position, rubric)))
                _add_votes(item, cast.get((position, rubric), {}), judges)
            items.append(item)
    return items


def read_outside_items(
    connection: Connection, key: RevisionKey, suite: Suite, slots: Collection[int]
) -> list[Item]:
    """Labelled items that are not the run's own. They only test its judges."""
    cast, human = _opinions(connection, key, slots)
    query = select(*labelled_items.c["item", "body"]).where(labelled_items.c.project == key.project)
    keys = {mark.item for mark in human.values()}
    bodies = {row.item: row.body for row in connection.execute(query.where(labelled_items.c.item.in_(keys)))}
    items = []
    for slot, rubric in product(slots, suite.rubrics):
        if mark := human.get((slot, rubric.name)):
            item = Item(position=slot, rubric=rubric.name, record=Record.FromString(bodies[mark.item]))
            if label := mark.truth or mark.label:
                item.status = item_pb2.ITEM_STATUS_HUMAN
                _add_label(item, label, scale_of(rubric))
            _add_labels(item, mark)
            _add_votes(item, cast.get((slot, rubric.name), {}), rubric.judges)
            items.append(item)
    return items


def _about_the_case(key: RevisionKey, row: Row) -> Item:
    item = Item(
        key=item_key(key, row.outline.position),
        position=row.outline.position,
        record=row.record(),
        context_source=row.outline.context_source or "",
    )
    item.checks.extend(
        each for each in row.checks.outcomes if each.status in (CHECK_STATUS_FAILED, CHECK_STATUS_UNSCORED)
    )
    if row.response is None:
        item.failure.cause, item.failure.message = (
            item_pb2.FAILURE_CAUSE_MISSING,
            "The run stopped before asking.",
        )
    elif row.response.HasField("failure"):
        item.failure.CopyFrom(row.response.failure)
    return item


def _add_ruling(item: Item, result: Any, scale: Scale) -> None:
    item.status, item.disagreement = result.status, result.disagreement
    if result.label is not None:
        _add_label(item, result.label, scale)


def _add_label(item: Item, label: str, scale: Scale) -> None:
    item.label = label
    if (passed := scale.outcome(label)) is not None:
        item.passed = passed


def _add_votes(item: Item, given: dict[str, bytes], judges: Sequence[str]) -> None:
    for judge in judges:
        if judge in given:
            item.votes.add().MergeFromString(given[judge])


def _add_labels(item: Item, mark: Any) -> None:
    if mark and (labels := json.loads(mark.human)):
        item.human.update(labels)
        kinds = (mark.random, CHOSEN_RANDOM), (mark.planted, CHOSEN_PLANTED), (mark.seen, CHOSEN_CURATED)
        item.chosen = next((chosen for holds, chosen in kinds if holds), CHOSEN_REVIEW)


def _opinions(
    connection: Connection, key: RevisionKey, slots: Collection[int]
) -> tuple[dict[tuple[int, str], dict[str, bytes]], dict[tuple[int, str], Any]]:
    cast: dict[tuple[int, str], dict[str, bytes]] = defaultdict(dict)
    query = select(*votes.c["slot", "rubric", "judge", "body"]).where(
        key.owns(votes), among(votes.c.slot, slots)
    )
    for slot, rubric, judge, body in connection.execute(query).all():
        cast[slot, rubric][judge] = body
    labelled = select(marks).where(key.owns(marks), among(marks.c.slot, slots))
    return cast, {(mark.slot, mark.rubric): mark for mark in connection.execute(labelled)}
