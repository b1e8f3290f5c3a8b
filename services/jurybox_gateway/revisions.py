"""Storing a run, and each of its revisions."""

import json
import secrets
import time
from collections.abc import Iterable

from sqlalchemy import Connection, insert, update

from jurybox.selection import dimension_tags
from jurybox_gateway.intake.identity import kind_of
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.store.statements import RevisionKey, RunKey, columns_of, execute_all
from jurybox_runtime.store.tables.gateway import calibration_rows, cases, revisions, runs
from jurybox_runtime.telemetry import trace_context


def new_run(project: str) -> RunKey:
    return RunKey(project, f"r{secrets.token_hex(5)}")


def create_run(
    connection: Connection, run: RunKey, spec: RunSpec, its_cases: Iterable[Case], /, **columns: object
) -> None:
    owner, now = columns_of(run), time.time()
    connection.execute(
        insert(runs).values(
            **owner,
            **columns,
            kind=kind_of(spec),
            suite=spec.suite.name,
            target=spec.target,
            revision=0,
            cancelled=False,
            driver="",
            create_time=now,
            update_time=now,
        )
    )
    rows = (
        {
            **owner,
            "position": position,
            "locale": case.record.locale,
            "tags": json.dumps([*case.record.tags, *dimension_tags(case.record)]),
            "rubrics": json.dumps([each.rubric for each in case.assessments]) if spec.audit else None,
            "body": case.SerializeToString(),
        }
        for position, case in enumerate(its_cases)
    )
    execute_all(connection, insert(cases), rows)


def add_revision(
    connection: Connection,
    run: RunKey,
    driver: str,
    spec: RunSpec,
    submission: str = "",
    calibration: Iterable[Record] = (),
) -> RevisionKey:
    """`submission` is the hash of what was submitted. A revision without one only takes in later labels."""
    now = time.time()
    bump = update(runs).where(run.owns(runs))
    bump = bump.values(revision=runs.c.revision + 1, cancelled=False, driver=driver, update_time=now)
    key = run.at(connection.execute(bump.returning(runs.c.revision)).scalar_one())
    owner = columns_of(key)
    values = {"submission": submission, "trace_context": json.dumps(trace_context()), "create_time": now}
    connection.execute(insert(revisions), owner | values | {"spec": spec.SerializeToString()})
    rows = (
        {**owner, "number": number, "body": row.SerializeToString()} for number, row in enumerate(calibration)
    )
    execute_all(connection, insert(calibration_rows), rows)
    return key
