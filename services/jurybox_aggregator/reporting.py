"""Writing a revision's results and its report."""

import time
from collections import defaultdict

from sqlalchemy import Connection, delete, select

from jurybox.phrases import word_for
from jurybox_aggregator import sections
from jurybox_aggregator.census import CastVote, Census, PageVotes
from jurybox_aggregator.endings import natural_ending, shortfalls
from jurybox_aggregator.minimums import unmet_minimums
from jurybox_aggregator.notes import notes
from jurybox_aggregator.retrieval import Retrieval
from jurybox_aggregator.trials import Trials
from jurybox_aggregator.troubles import find_troubles
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.digest import digest
from jurybox_proto.bus_pb2 import Outcome, Task
from jurybox_proto.report_pb2 import Overall, Report
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RunState
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.content import message_digest
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import Revision, among, outline_pages, read_revision
from jurybox_runtime.store.statements import RevisionKey, columns_of, execute_all, insert_missing
from jurybox_runtime.store.tables.aggregator import reports, results
from jurybox_runtime.store.tables.annotation import draws
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.judge_runner import votes
from jurybox_runtime.store.tables.runtime import spend


def write_report(database: Database, key: RevisionKey, task: Task) -> Outcome:
    with database.writing() as connection:
        for table in reports, results:  # an earlier attempt may have got part of the way
            connection.execute(delete(table).where(key.owns(table)))
    with database.reading() as connection:
        revision = read_revision(connection, key)
        trials = Trials(connection, key, revision.spec.suite, task.plan)
        census = Census(
            revision.spec, trials, connection.scalar(select(draws.c.seed).where(key.of_run.owns(draws)))
        )
        retrieval = Retrieval(connection, key.of_run, revision.spec)
        owner = columns_of(key)
        for page in outline_pages(connection, key.of_run):
            cast = page_votes(connection, key, range(page[0].position, page[-1].position + 1))
            rows = [
                {**owner, **result} for outline in page for result in retrieval.add(census, outline, cast)
            ]
            with database.writing() as writer:
                execute_all(writer, insert_missing(writer, results), rows)
        report = _report(connection, revision, trials, census)
        report.retrieval.extend(retrieval.results())
        troubles = find_troubles(connection, key, census.first_unanswered)
    ending = task.report if task.report.state else natural_ending(report, census, troubles)
    report.state = word_for(RunState, ending.state)
    report.state_reason = ending.reason
    report.conclusive = ending.state == RUN_STATE_FINISHED and not shortfalls(report)
    if report.conclusive and not report.calibrate_only:
        report.reasons.extend(unmet_minimums(revision.spec.suite, report))
    report.notes.extend(
        [
            *troubles.notes(ending.reason),
            *retrieval.notes(),
            *notes(revision.spec, task.plan, report, census, trials),
        ]
    )
    with database.writing() as connection:
        connection.execute(insert_missing(connection, reports), owner | {"body": report.SerializeToString()})
    return Outcome(ending=ending)


def _report(connection: Connection, revision: Revision, trials: Trials, census: Census) -> Report:
    key, suite, now = revision.key, revision.spec.suite, time.time()
    run = connection.execute(select(runs).where(key.of_run.owns(runs))).one()
    spent = connection.execute(select(spend).where(key.of_run.owns(spend))).all()
    report = Report(
        run_id=key.run,
        revision=key.revision,
        suite=suite.name,
        target=revision.spec.target,
        overall=Overall(**census.overall),
        cost=sections.cost(spent, census.latencies, run.cases, now - revision.create_time),
        gate=suite.gate,
        min_macro_f1=suite.min_macro_f1,
        context_sources=census.context_sources,
        calibrate_only=revision.spec.calibrate_only,
    )
    report.start_time.FromMicroseconds(int(run.create_time * 1e6))
    report.create_time.FromMicroseconds(int(now * 1e6))
    overall = report.overall
    if overall.cases and not too_many_undecided(overall.undecided, overall.cases):
        overall.passed_share = overall.passed / overall.cases
    for rubric in suite.rubrics:
        groups = ((locale, group) for (name, locale), group in census.groups.items() if name == rubric.name)
        report.rubrics.extend(sections.rubric_result(suite, locale, group) for locale, group in groups)
    for check in suite.checks:
        found = (
            (locale, statuses) for (name, locale), statuses in census.checks.items() if name == check.name
        )
        report.checks.extend(sections.check_result(check, locale, statuses) for locale, statuses in found)
    labels = (
        f"{mark.rubric}/{mark.item}/{mark.label}/{mark.truth}/{mark.random}" for mark in trials.marks.values()
    )
    report.pins.update(
        rubrics=message_digest(*suite.rubrics),
        judges=digest(
            _judges_digest(suite),
            *sorted({card.version for rubric in report.rubrics for card in rubric.judges}),
        ),
        labels=digest(*sorted(labels)),
        settings=_settings_digest(suite),
    )
    if not report.calibrate_only:
        report.pins.update(cases=run.cases_digest, responses=census.responses.hex())
    if revision.spec.knowledge:
        report.pins["knowledge"] = revision.spec.knowledge
    return report


def _judges_digest(suite: Suite) -> str:
    """Their settings. A judge's version, which adds its prompt, is known only once it has voted."""
    judges = [judge for _, judge in sorted(suite.judges.items())]
    return message_digest(*judges, *(suite.models[judge.model] for judge in judges if judge.model))


def _settings_digest(suite: Suite) -> str:
    settings = Suite()
    settings.CopyFrom(suite)
    for target in settings.targets.values():
        if target.start:  # the port is whichever was free
            target.ClearField("port")
    return message_digest(settings)


def page_votes(connection: Connection, key: RevisionKey, slots: range) -> PageVotes:
    cast: PageVotes = defaultdict(dict)
    query = select(*votes.c["slot", "rubric", "judge", "label", "cause"]).where(
        key.owns(votes), among(votes.c.slot, slots)
    )
    for slot, rubric, judge, label, cause in connection.execute(query).all():
        cast[slot, rubric][judge] = CastVote(label, cause)
    return cast
