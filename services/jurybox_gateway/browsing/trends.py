"""A suite's pass rates across its runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from jurybox.suite.policy import PAIRS
from jurybox.suite.settled import rubric_version
from jurybox_gateway.items import read_report
from jurybox_proto.browsing_pb2 import GetTrendsResponse, Trend, TrendPoint
from jurybox_proto.report_pb2 import Report, RubricResult
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, RUN_KIND_EVALUATION
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import reports
from jurybox_runtime.store.tables.gateway import runs

MOST_RUNS = 30


class _Reported(NamedTuple):
    report: Report
    cases: str
    wordings: dict[str, str]


def read_trends(connection: Connection, project: str, suite: str) -> GetTrendsResponse:
    has_report = (
        select(reports.c.run).where(reports.c.project == project, reports.c.run == runs.c.run).exists()
    )
    scored = [runs.c.project == project, runs.c.kind.in_([RUN_KIND_EVALUATION, RUN_KIND_AUDIT]), has_report]
    scored.append(runs.c.role.is_distinct_from(PAIRS))  # a release's pairs have no pass rate
    by_recency = select(runs.c.suite).where(*scored).group_by(runs.c.suite)
    found = GetTrendsResponse(
        suites=connection.scalars(by_recency.order_by(func.max(runs.c.create_time).desc()))
    )
    if suite not in found.suites:
        return found
    scored.append(runs.c.suite == suite)
    for target in sorted(connection.scalars(select(runs.c.target).where(*scored).distinct())):
        query = select(runs.c.run, runs.c.cases_digest).where(*scored, runs.c.target == target)
        latest = connection.execute(query.order_by(runs.c.create_time.desc()).limit(MOST_RUNS)).all()
        history = [_reported(connection, project, *row) for row in reversed(latest)]
        names = ((each.name, each.locale) for run in reversed(history) for each in run.report.rubrics)
        found.trends.extend(
            Trend(target=target, rubric=rubric, locale=locale, points=_points(history, rubric, locale))
            for rubric, locale in dict.fromkeys(names)
        )
    return found


def _reported(connection: Connection, project: str, run_id: str, cases: str) -> _Reported:
    report = read_report(connection, project, run_id, 0)
    suite = read_revision(connection, RevisionKey(project, run_id, report.revision)).spec.suite
    return _Reported(report, cases, {rubric.name: rubric_version(rubric) for rubric in suite.rubrics})


def _points(history: Sequence[_Reported], rubric: str, locale: str) -> Iterator[TrendPoint]:
    cases, wording = history[0].cases, None
    for run in history:
        report, now = run.report, run.wordings.get(rubric, wording)
        result = next((each for each in report.rubrics if (each.name, each.locale) == (rubric, locale)), None)
        gap = _gap(report, result)
        yield TrendPoint(
            run_id=report.run_id,
            start_time=report.start_time,
            pass_rate=result.pass_rate if result and not gap else None,
            gap=gap,
            rubric_changed=wording not in (None, now),
            cases_changed=run.cases != cases,
        )
        cases, wording = run.cases, now


def _gap(report: Report, result: RubricResult | None) -> str:
    if report.state not in ("finished", "waiting_for_labels"):
        return "unfinished"
    if result is None:
        return "not_run"
    if result.withheld:
        return "withheld"
    return "" if result.HasField("pass_rate") else "not_measured"
