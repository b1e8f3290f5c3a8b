"""Runs and their revisions, each with the outline of what it found."""

from sqlalchemy import Connection, select

from jurybox_gateway.runs import live_run, newest_first, read_run
from jurybox_proto import browsing_pb2 as api
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RUN_STATE_RUNNING
from jurybox_runtime.store.pinned import find_report
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.store.tables.aggregator import progress, reports
from jurybox_runtime.store.tables.gateway import revisions, runs

DEFAULT_PAGE_SIZE = 25
MAX_PAGE_SIZE = 200


def list_summaries(
    connection: Connection, project: str, driver: str, request: api.ListRunSummariesRequest
) -> api.ListRunSummariesResponse:
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    mine = (runs.c.project == project) & runs.c.parent.is_(None)
    page = api.ListRunSummariesResponse(
        suites=sorted(connection.scalars(select(runs.c.suite).where(mine).distinct()))
    )
    if request.suite and request.suite not in page.suites:
        return page
    query = select(runs.c.run, runs.c.create_time).where(
        mine, *[runs.c.suite == request.suite] * bool(request.suite)
    )
    found, page.next_page_token = newest_first(connection, query, request.page_token, size)
    for run_id, _ in found:
        run = live_run(connection, project, driver, run_id)
        page.summaries.add(run=run, report=_outline(connection, RevisionKey(project, run_id, run.revision)))
    return page


def list_revisions(connection: Connection, project: str, run_id: str) -> api.ListRevisionsResponse:
    run = read_run(connection, project, run_id)
    key, listed = RunKey(project, run.id), api.ListRevisionsResponse()
    states = {
        row.revision: row.state for row in connection.execute(select(progress).where(key.owns(progress)))
    }
    reported = set(connection.scalars(select(reports.c.revision).where(key.owns(reports))))
    query = select(*revisions.c["revision", "submission", "create_time"]).where(key.owns(revisions))
    for number, submission, create_time in connection.execute(query.order_by(revisions.c.revision.desc())):
        revision = listed.revisions.add(
            revision=number,
            state=states.get(number, RUN_STATE_RUNNING),
            has_report=number in reported,
            labels_only=not submission,
        )
        revision.create_time.FromMicroseconds(int(create_time * 1e6))
    if cap := read_revision(connection, key.at(run.revision)).spec.suite.max_spend:
        listed.max_spend = cap
    return listed


def _outline(connection: Connection, key: RevisionKey) -> Report | None:
    report = find_report(connection, key)
    if report is None:
        return None
    for rubric in report.rubrics:
        rubric.ClearField("tags")
    return report
