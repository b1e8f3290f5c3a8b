"""One of a release's runs, and what it found on each case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from jurybox.suite.policy import ROLES
from jurybox_aggregator.census import PageVotes
from jurybox_aggregator.reporting import page_votes
from jurybox_aggregator.trials import Trials
from jurybox_core.jury import majority
from jurybox_core.measures import Finding, Result
from jurybox_core.scale import Scale
from jurybox_proto import check_pb2
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN, ITEM_STATUS_STOPPED
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import CheckOutcomes
from jurybox_runtime.store.pinned import find_report, read_plan
from jurybox_runtime.store.rows import Outline, among, read_revision
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.aggregator import results
from jurybox_runtime.store.tables.gateway import runs

_RESULTS = {True: Result.PASSED, False: Result.FAILED, None: Result.NOT_APPLICABLE}
_OF_CHECKS = {
    check_pb2.CHECK_STATUS_PASSED: Result.PASSED,
    check_pb2.CHECK_STATUS_FAILED: Result.FAILED,
    # It has not broken the rule, and would have if the rule had come to apply.
    check_pb2.CHECK_STATUS_NOT_APPLICABLE: Result.PASSED,
}


@dataclass(frozen=True)
class Part:
    key: RevisionKey
    spec: RunSpec
    report: Report
    trials: Trials


def part_keys(connection: Connection, release: RevisionKey) -> dict[str, RevisionKey]:
    children = connection.scalars(select(runs.c.children).where(release.of_run.owns(runs))).one().split()
    return {
        role: RevisionKey(release.project, child, release.revision)
        for role, child in zip(ROLES, children, strict=False)
    }


def read_part(connection: Connection, key: RevisionKey) -> Part | None:
    """None if the run failed before it could write its report."""
    report = find_report(connection, key)
    if report is None:
        return None
    spec = read_revision(connection, key).spec
    plan = read_plan(connection, key)
    return Part(key, spec, report, Trials(connection, key, spec.suite, plan))


class Page:
    """A part's results and votes for some of its cases."""

    def __init__(self, connection: Connection, part: Part, outlines: Sequence[Outline]) -> None:
        positions = range(outlines[0].position, outlines[-1].position + 1)
        query = select(*results.c["position", "rubric", "status", "label"])
        found = connection.execute(query.where(part.key.owns(results), among(results.c.position, positions)))
        self.outlines = outlines
        self._trials = part.trials
        self._results = {(result.position, result.rubric): result for result in found}
        self._votes: PageVotes = page_votes(connection, part.key, positions)

    def finding(self, outline: Outline, rubric: str, panel: Sequence[str]) -> Finding:
        """The verdict is that of `panel` wherever it has voted, so that one jury sees both versions."""
        row = outline.position, rubric
        result, trial = self._results[row], self._trials.of(rubric, outline.locale)
        if result.status == ITEM_STATUS_STOPPED:
            return Finding(Result.STOPPED)
        labelled, mark = result.status == ITEM_STATUS_HUMAN, self._trials.marks.get(row)
        verdict = result.label
        if labelled or panel != trial.gate.panel:
            votes = self._votes.get(row, {})
            verdict = _verdict(votes, panel if panel and votes.keys() >= set(panel) else trial.gate.panel)
        return Finding(
            _result(trial.scale, result.label),
            _result(trial.scale, verdict),
            labelled,
            blind=bool(labelled and mark and mark.seen and mark.truth in (None, mark.label)),
        )


def check_findings(outline: Outline) -> dict[str, Finding]:
    """By name. A check that could not tell is left out."""
    outcomes = CheckOutcomes.FromString(outline.checks).outcomes if outline.item else ()
    return {
        each.name: Finding.exact(_OF_CHECKS[each.status]) for each in outcomes if each.status in _OF_CHECKS
    }


def _verdict(votes: Mapping[str, Any], panel: Sequence[str]) -> str | None:
    return majority([votes[judge].label if judge in votes else None for judge in panel])


def _result(scale: Scale, label: str | None) -> Result:
    return Result.UNDECIDED if label is None else _RESULTS[scale.outcome(label)]
