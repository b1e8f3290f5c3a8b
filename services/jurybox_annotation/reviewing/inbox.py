"""Which runs want reviewers, and which of their queues most."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from sqlalchemy import func, select

from jurybox.errors import InputError
from jurybox_annotation.reviewing.call import Call
from jurybox_annotation.reviewing.desk import Seat
from jurybox_annotation.reviewing.queues import Line
from jurybox_annotation.reviewing.sample_queues import given_up, is_complete
from jurybox_annotation.reviewing.workplace import Workplace
from jurybox_proto import review_pb2 as review
from jurybox_proto.review_pb2 import Desk, ListQueuesRequest, Queue
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION, RUN_KIND_PLANTING, RUN_STATE_WAITING_FOR_LABELS
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import progress
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.gateway import runs

RUNS_LOOKED_AT = 200
RUNS_LISTED = 20
_SAMPLE_FIRST = review.QUEUE_KIND_SAMPLE, review.QUEUE_KIND_ADJUDICATION, review.QUEUE_KIND_REVIEW


def lines_by_need(seat: Seat) -> list[Line]:
    """A sample comes first while a rubric is withheld for want of it. Otherwise it only narrows a rate."""
    place = seat.place
    if place.planting:
        return [seat.line(kind) for kind in _SAMPLE_FIRST[:2]]
    return [seat.line(kind) for kind in (_SAMPLE_FIRST if _wants_sample(place) else reversed(_SAMPLE_FIRST))]


def queues(call: Call, request: ListQueuesRequest) -> list[Queue]:
    def of_run(run: str) -> list[Queue]:
        seat = Seat(call, Desk(run_id=run, reviewer=request.reviewer, owner=request.owner))
        found = [queue for line in lines_by_need(seat) if (queue := line.progress()).total]
        return [queue for queue in found if request.run_id or not _may_fall_to_a_jury(seat.place, queue)]

    homes = [request.run_id] if request.run_id else _latest_runs(call)
    found = []
    for run in [*_planting_runs(call, homes), *homes]:
        with nullcontext() if run == request.run_id else suppress(InputError):  # it has nothing to label yet
            found += of_run(run)
    return sorted(found, key=lambda queue: not (queue.open or queue.skipped))


def new_labels(place: Workplace) -> int:
    """How many were given or taken back since the run's latest revision began."""
    since = read_revision(place.connection, place.run.at(place.row.revision)).create_time
    changed = func.coalesce(labels.c.undo_time, labels.c.create_time) >= since
    return place.connection.execute(select(func.count()).where(place.run.owns(labels), changed)).scalar_one()


def go_on_if_labelled(call: Call, place: Workplace) -> None:
    """For a sample that a sheet completed, or whose last label came just before a crash."""
    latest = place.run.at(place.row.revision)
    state = place.connection.scalar(select(progress.c.state).where(latest.owns(progress)))
    if state == RUN_STATE_WAITING_FOR_LABELS and new_labels(place) and _is_labelled(place):
        call.revise = place.run.run


def _is_labelled(place: Workplace) -> bool:
    return is_complete(place.sample, given_up(place))


def _wants_sample(place: Workplace) -> bool:
    return any(each.withheld and each.calibration.sample_unlabelled for each in place.report.rubrics)


def _may_fall_to_a_jury(place: Workplace, queue: Queue) -> bool:
    """Withheld items are hours of work, which nobody should begin until the sample has tested the judges."""
    if set(queue.reasons) != {"withheld"} or not _wants_sample(place):
        return False
    being_revised = place.row.revision != place.key.revision
    return being_revised or not _is_labelled(place)


def _latest_runs(call: Call) -> list[str]:
    """The latest of each suite and target."""
    latest: dict[tuple[str, str], str] = {}
    for row in _recent(call, RUN_KIND_EVALUATION):
        latest.setdefault((row.suite, row.target), row.run)
    return list(latest.values())[:RUNS_LISTED]


def _planting_runs(call: Call, homes: list[str]) -> Iterator[str]:
    for row in _recent(call, RUN_KIND_PLANTING)[:RUNS_LISTED]:
        spec = read_revision(call.connection, RevisionKey(call.project, row.run, row.revision)).spec
        if spec.order.planting.run_id in homes:
            yield row.run


def _recent(call: Call, kind: int) -> Sequence[Any]:
    query = select(*runs.c["run", "revision", "suite", "target"]).filter_by(project=call.project, kind=kind)
    return call.connection.execute(query.order_by(runs.c.create_time.desc()).limit(RUNS_LOOKED_AT)).all()
