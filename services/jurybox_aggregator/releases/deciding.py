"""A release's one task of its own: comparing its runs, and writing its report and record."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict

from sqlalchemy import Connection, func, select

from jurybox.phrases import word_for
from jurybox.suite.policy import BASELINE, CANDIDATE, PAIRS, policy_of
from jurybox.suite.policy_terms import policy_terms
from jurybox_aggregator import sections
from jurybox_aggregator.releases.disputes import queue_disputed
from jurybox_aggregator.releases.examples import compared_rows
from jurybox_aggregator.releases.gathering import Gathering
from jurybox_aggregator.releases.parts import Part, part_keys, read_part
from jurybox_aggregator.releases.record import store_record
from jurybox_core import comparisons
from jurybox_core.decision import Evidence, decide
from jurybox_core.policy import Decision
from jurybox_proto.bus_pb2 import Ending, Outcome, Task
from jurybox_proto.release_pb2 import Comparison, Reason, ReleaseFindings, ReleasePart
from jurybox_proto.report_pb2 import Cost, Report
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RUN_STATE_WAITING_FOR_LABELS, RunState
from jurybox_runtime.calls.spend import AMOUNTS
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import Revision, read_revision
from jurybox_runtime.store.statements import RevisionKey, columns_of, insert_or_replace
from jurybox_runtime.store.tables.aggregator import reports, results
from jurybox_runtime.store.tables.runtime import spend


def write_release(database: Database, key: RevisionKey, task: Task) -> Outcome:
    with database.reading() as connection:
        report = release_report(database, connection, key, task.report)
        if report is None:
            return Outcome(ending=task.report)
        report.release.digest = store_record(database, connection, key, report)
    with database.writing() as connection:
        row = columns_of(key) | {"body": report.SerializeToString()}
        connection.execute(insert_or_replace(connection, reports), row)
    state = RunState.Value(f"RUN_STATE_{report.state.upper()}")
    return Outcome(ending=Ending(state=state, reason=report.state_reason))


def release_report(
    database: Database, connection: Connection, key: RevisionKey, ending: Ending
) -> Report | None:
    """`ending` has a state if the runs stopped short. There is no report if one of them has none."""
    found = {role: read_part(connection, part) for role, part in part_keys(connection, key).items()}
    parts = {role: part for role, part in found.items() if part}
    if len(parts) < len(found):
        return None
    revision, candidate = read_revision(connection, key), parts[CANDIDATE].report
    policy, gathered = policy_of(revision.spec.suite), Gathering(connection, parts)
    evidence = Evidence(
        list(gathered.measures.values()),
        gathered.vetoes,
        usd_per_case=_target_cost(candidate),
        p95_latency_ms=candidate.cost.p95_latency_ms if candidate.cost.HasField("p95_latency_ms") else None,
        interruption=f"The release is {_word(ending.state)}. {ending.reason}" if ending.state else "",
    )
    verdict = decide(evidence, policy)
    with database.writing() as writer:
        queue_disputed(writer, list(parts.values()), verdict.comparisons, gathered.unsettled)
        about_parts = [_about(writer, role, part) for role, part in parts.items()]
    report = _together(connection, revision, parts)
    report.decision = verdict.decision
    report.reasons.extend(Reason(**asdict(reason)) for reason in verdict.reasons)
    counts: Counter[str] = Counter()
    for (kind, _), count in gathered.kinds.items():
        counts[kind] += count
    report.release.CopyFrom(
        ReleaseFindings(
            order=revision.spec.release,
            policy=policy_terms(policy),
            parts=about_parts,
            comparisons=map(_comparison, verdict.comparisons),
            detectable_drop=verdict.detectable_drop,
            row_counts=counts,
            rows=compared_rows(connection, parts, gathered.examples),
        )
    )
    report.conclusive = verdict.decision is not Decision.REVIEW
    # While it waits, repeating its command keeps the responses that people are labelling.
    waits = not report.conclusive and any(reason.needs_labels for reason in verdict.reasons)
    report.state = _word(ending.state or (RUN_STATE_WAITING_FOR_LABELS if waits else RUN_STATE_FINISHED))
    report.state_reason = ending.reason or ("" if report.conclusive else verdict.reasons[0].text)
    return report


def _word(state: RunState.ValueType) -> str:
    return word_for(RunState, state)


def _together(connection: Connection, revision: Revision, parts: Mapping[str, Part]) -> Report:
    """The candidate's report, with what the other runs add to it."""
    report, now = Report(), time.time()
    report.CopyFrom(parts[CANDIDATE].report)
    report.run_id = revision.key.run
    report.create_time.FromMicroseconds(int(now * 1e6))
    report.baseline.CopyFrom(parts[BASELINE].report)
    report.pins.update(policy=revision.spec.release.policy, baseline=report.baseline.pins["responses"])
    if pairs := parts.get(PAIRS):
        report.rubrics.extend(pairs.report.rubrics)
        report.notes[:] = dict.fromkeys([*report.notes, *pairs.report.notes])
    totals = (func.sum(spend.c[name]).cast(spend.c[name].type).label(name) for name in AMOUNTS)
    of_parts = (
        spend.c.project == revision.key.project,
        spend.c.run.in_(part.key.run for part in parts.values()),
    )
    named = spend.c["role", "name"]
    spent = connection.execute(select(*named, *totals).where(*of_parts).group_by(*named)).all()
    cost = sections.cost(spent, (), report.overall.cases, now - revision.create_time)
    if report.cost.HasField("p95_latency_ms"):
        own = report.cost
        cost.MergeFrom(Cost(median_latency_ms=own.median_latency_ms, p95_latency_ms=own.p95_latency_ms))
    report.cost.CopyFrom(cost)
    return report


def _about(connection: Connection, role: str, part: Part) -> ReleasePart:
    queued = connection.scalars(select(func.count(results.c.reason)).where(part.key.owns(results))).one()
    return ReleasePart(
        role=role,
        run_id=part.key.run,
        target=part.spec.target,
        usd_per_case=_target_cost(part.report),
        to_review=queued,
        to_label=sum(each.calibration.sample_unlabelled for each in part.report.rubrics),
    )


def _target_cost(report: Report) -> float | None:
    """Only a model says what its answers cost."""
    spent = next((each for each in report.cost.spends if each.role == "target"), None)
    return spent.usd / report.overall.cases if spent and spent.HasField("usd") else None


def _comparison(found: comparisons.Comparison) -> Comparison:
    shift = found.shift
    return Comparison(
        **found.measure.subject._asdict(),
        with_stopped=found.with_stopped,
        cases=shift.cases,
        worse=shift.worse,
        better=shift.better,
        change=found.change,
        p_value=shift.p_worse,
        result=found.trend,
        detectable_drop=found.detectable_drop,
    )
