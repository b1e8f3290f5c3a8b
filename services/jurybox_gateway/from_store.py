"""What a submission takes from the store: the golden set's cases, and the run to plant failures in."""

from collections.abc import Iterator

from sqlalchemy import Connection

from jurybox.errors import InputError
from jurybox_gateway.items import reported_revision
from jurybox_gateway.runs import read_run
from jurybox_proto.golden_pb2 import APPROVAL_REJECTED, Approval
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION, RunSpec
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.golden import GoldenSet


def golden_cases(
    database: Database, golden_set: GoldenSet
) -> Iterator[tuple[Record, Approval.ValueType, int]]:
    """Each case, with its state and the set's version."""
    if not database.is_blank:
        with database.reading() as connection:
            version = golden_set.version(connection)
            for case, approval in golden_set.cases(connection, *Approval.values()):
                yield case, approval, version


def rejected_ids(connection: Connection, golden_set: GoldenSet) -> set[str]:
    return {case.id for case, _ in golden_set.cases(connection, APPROVAL_REJECTED)}


def settle_planting(connection: Connection, project: str, spec: RunSpec) -> None:
    order = spec.order.planting
    run = read_run(connection, project, order.run_id, suite=spec.suite.name)
    if run.kind != RUN_KIND_EVALUATION or run.suite != spec.suite.name:
        raise InputError(
            f"Run {run.id} did not test a target of {spec.suite.name}. Choose one that did, with --run."
        )
    order.run_id, order.revision = (
        run.id,
        reported_revision(connection, project, run.id, order.revision).revision,
    )
