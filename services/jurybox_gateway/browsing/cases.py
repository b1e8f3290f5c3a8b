"""Reading whole cases of a report, and the labelled items from outside its run."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from jurybox.errors import NotFoundError
from jurybox_gateway.items import Listing, read_items, read_outside_items, reported_revision
from jurybox_gateway.review.sheets import unlabelled_sample
from jurybox_gateway.runs import read_run
from jurybox_proto.browsing_pb2 import CaseItem, GetCaseRequest, GetCaseResponse
from jurybox_proto.item_pb2 import Item
from jurybox_proto.run_pb2 import Run, RunSpec
from jurybox_runtime.store.rows import read_revision, read_rows
from jurybox_runtime.store.statements import RevisionKey

# A position and a rubric.
Place = tuple[int, str]


@dataclass(frozen=True)
class Revised:
    """A revision that has a report."""

    key: RevisionKey
    run: Run
    spec: RunSpec
    # The items that await their random label now, whichever revision is being read.
    awaiting: frozenset[Place]

    def items(self, connection: Connection, positions: Collection[int]) -> dict[Place, Item]:
        own = sorted(position for position in positions if 0 <= position < self.run.cases)
        outside = [position for position in positions if position < 0]
        found = [
            *read_items(connection, Listing(self.key, self.spec.suite, [own], None), own),
            *read_outside_items(connection, self.key, self.spec.suite, outside),
        ]
        return {(item.position, item.rubric): item for item in found}


def open_revision(connection: Connection, project: str, run_id: str, revision: int) -> Revised:
    key = reported_revision(connection, project, run_id, revision)
    spec = read_revision(connection, key).spec
    latest = reported_revision(connection, project, key.run, 0) if revision else key
    awaiting = () if spec.audit else unlabelled_sample(connection, latest)
    return Revised(key, read_run(connection, project, key.run), spec, frozenset(awaiting))


def read_case(
    connection: Connection, project: str, request: GetCaseRequest
) -> tuple[GetCaseResponse, RunSpec]:
    revised = open_revision(connection, project, request.run_id, request.revision)
    items = revised.items(connection, [request.position])
    if not items:
        raise NotFoundError(f"Run {revised.key.run} has no item at position {request.position}.")
    case = GetCaseResponse(
        items=[CaseItem(item=item, awaits_label=place in revised.awaiting) for place, item in items.items()]
    )
    for each in case.items[1:]:
        each.item.ClearField("record")
    for row in read_rows(connection, revised.key.of_run, [request.position]):
        case.checks.extend(row.checks.outcomes)
    return case, revised.spec
