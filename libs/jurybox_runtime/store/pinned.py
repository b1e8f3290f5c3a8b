"""What a revision has stored beside its cases, as services read it."""

from collections.abc import Iterator

from sqlalchemy import Connection, Select, select

from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import Report
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import progress, reports
from jurybox_runtime.store.tables.gateway import calibration_rows


def find_report(connection: Connection, key: RevisionKey) -> Report | None:
    body = connection.scalar(_report_body(key))
    return None if body is None else Report.FromString(body)


def written_report(connection: Connection, key: RevisionKey) -> Report:
    """For a revision that is known to have one."""
    return Report.FromString(connection.scalars(_report_body(key)).one())


def read_plan(connection: Connection, key: RevisionKey) -> Plan:
    return Plan.FromString(connection.scalars(select(progress.c.plan).where(key.owns(progress))).one())


def calibration_records(connection: Connection, key: RevisionKey) -> Iterator[Record]:
    query = select(calibration_rows.c.body).where(key.owns(calibration_rows))
    return map(Record.FromString, connection.scalars(query.order_by(calibration_rows.c.number)))


def _report_body(key: RevisionKey) -> Select[bytes]:
    return select(reports.c.body).where(key.owns(reports))
