"""The state of the whole installation, read from the database."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, func, or_, select

from jurybox.phrases import word_for
from jurybox_proto.report_pb2 import Report
from jurybox_proto.review_pb2 import ReviewReason
from jurybox_proto.run_pb2 import RUN_STATE_RUNNING, RunState
from jurybox_runtime.runtime import SERVER
from jurybox_runtime.store.pinned import find_report
from jurybox_runtime.store.statements import RevisionKey, same_key
from jurybox_runtime.store.tables.aggregator import progress, results
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.runtime import spend, work

RECENT_SECONDS = 24 * 3600
BACKLOG_SECONDS = 7 * RECENT_SECONDS
NAMED_PROJECTS = 20
RESULT_STATUSES = ("human", "jury", "stopped", "split", "unscored", "withheld")

# Amounts, by a gauge's name and the value of its one label.
Figures = Counter[tuple[str, str]]


@dataclass(frozen=True)
class _Summary:
    end_time: float
    recent: Figures = field(default_factory=Counter)
    backlog: Figures = field(default_factory=Counter)


class Survey:
    """A revision that has ended never changes, so each is read once."""

    def __init__(self) -> None:
        self._summaries: dict[RevisionKey, _Summary] = {}
        self._first_seen: dict[str, float] = {}

    def read(self, connection: Connection) -> Figures:
        figures, now = self._queues(connection), time.time()
        summaries = {}
        spent: Counter[str] = Counter()
        for row in _latest_revisions(connection, now - BACKLOG_SECONDS):
            if row.state in (None, RUN_STATE_RUNNING):
                figures["runs", "running"] += row.parent is None
                spent[row.project] += row.usd or 0
                continue
            key = RevisionKey(row.project, row.run, row.revision)
            summary = summaries[key] = self._summaries.get(key) or _summary(connection, key, row.update_time)
            figures.update(summary.backlog)
            if summary.end_time > now - RECENT_SECONDS:
                figures.update(summary.recent)
                figures["runs", word_for(RunState, row.state)] += row.parent is None
                spent[row.project] += row.usd or 0
        self._summaries = summaries
        for place, (project, usd) in enumerate(spent.most_common()):
            figures["recent_spend_usd", project if place < NAMED_PROJECTS else "other"] += usd
        return figures

    def _queues(self, connection: Connection) -> Figures:
        """The sweep resets a task's own time, so its age counts from when it was first seen waiting."""
        query = select(*work.c["id", "topic", "owner", "due_time"])
        query = query.where(work.c.driver == SERVER, work.c.outcome.is_(None), ~work.c.stopped)
        figures: Figures = Counter()
        first_seen, now = {}, time.time()
        for task in connection.execute(query):
            if task.owner and task.due_time >= now:
                figures["tasks_in_hand", task.topic] += 1
            else:
                since = first_seen[task.id] = self._first_seen.get(task.id, now)
                figures["queue_depth", task.topic] += 1
                age = "queue_age_seconds", task.topic
                figures[age] = max(figures[age], int(now - since))
        self._first_seen = first_seen
        return figures


def _latest_revisions(connection: Connection, since: float) -> list[Any]:
    usd = select(func.sum(spend.c.usd)).where(same_key(runs, spend)).scalar_subquery()
    query = (
        select(
            *runs.c["project", "run", "revision", "parent", "update_time"], progress.c.state, usd.label("usd")
        )
        .select_from(runs.outerjoin(progress, same_key(progress, runs)))
        .where(
            runs.c.driver == SERVER, or_(runs.c.update_time > since, progress.c.state == RUN_STATE_RUNNING)
        )
    )
    return list(connection.execute(query))


def _summary(connection: Connection, key: RevisionKey, update_time: float) -> _Summary:
    report = find_report(connection, key)
    if report is None:
        return _Summary(update_time)
    summary = _Summary(report.create_time.seconds)
    if report.HasField("release"):  # its runs have reports of their own
        summary.recent["recent_releases", report.decision] += 1
        return summary
    for name, amount in _findings(report):
        summary.recent[name] += amount
    queued = select(results.c.reason, func.count()).where(key.owns(results), results.c.reason > 0)
    for reason, count in connection.execute(queued.group_by(results.c.reason)):
        summary.backlog["review_backlog", word_for(ReviewReason, reason)] = count
    return summary


def _findings(report: Report) -> Iterator[tuple[tuple[str, str], int]]:
    for rubric in report.rubrics:
        yield ("recent_gates", "withheld" if rubric.withheld else "seated"), 1
        for status in RESULT_STATUSES:
            yield ("recent_results", status), getattr(rubric.counts, status)
        for judge in rubric.judges:
            yield (
                (
                    "recent_judges",
                    "seated" if judge.seated else "eligible" if judge.eligible else "ineligible",
                ),
                1,
            )
