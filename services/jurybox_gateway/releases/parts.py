"""Storing a release's own runs, whose revisions keep step with its own."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from jurybox.errors import InputError
from jurybox.suite.policy import BASELINE, CANDIDATE, DEFAULT_FRESH_SAMPLE, ROLES
from jurybox.suite.settled import gate_locale
from jurybox_core.digest import digest
from jurybox_core.gate import MIN_LABELS
from jurybox_gateway.releases.submission import ReleaseSubmission
from jurybox_gateway.revisions import add_revision, create_run, new_run
from jurybox_proto.record_pb2 import CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import Run, RunSpec
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.store.pinned import calibration_records, find_report
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.annotation import labels
from jurybox_runtime.store.tables.gateway import cases


def create_parts(connection: Connection, release: RunKey, submission: ReleaseSubmission) -> list[str]:
    children = [new_run(release.project) for _ in submission.roles]
    for child, role in zip(children, submission.roles, strict=True):
        create_run(
            connection,
            child,
            submission.spec_of(role),
            submission.cases_of(role),
            identity=digest(submission.identity, role),
            cases=len(submission.cases),
            cases_digest=(submission.baseline if role == BASELINE else submission).cases_digest,
            parent=release.run,
            role=role,
        )
    return [child.run for child in children]


def submit_parts(
    connection: Connection, project: str, driver: str, release: Run, submission: ReleaseSubmission
) -> None:
    for role, child in _candidate_last(project, release):
        spec = submission.spec_of(role)
        spec.pairs_of.extend(release.children[:2] if role not in (BASELINE, CANDIDATE) else ())
        names = {rubric.name for rubric in spec.suite.rubrics}
        rows = (row for row in submission.calibration if row.rubric in names)
        _size_sample(connection, child, role, spec, release, submission.spec.suite, submission.calibration)
        add_revision(connection, child, driver, spec, submission.digest, rows)


def revise_parts(connection: Connection, project: str, driver: str, release: Run, suite: Suite) -> None:
    for role, child in _candidate_last(project, release):
        spec = read_revision(connection, child.at(release.revision)).spec
        _size_sample(connection, child, role, spec, release, suite, ())
        add_revision(connection, child, driver, spec)


def resume_others(
    connection: Connection, resumed: RunKey, driver: str, release: Run, max_spend: float, submission: str
) -> None:
    """Each takes up its last revision again. They share the cap of the one that is `resumed`."""
    for member in (*release.children, release.id):
        last = read_revision(connection, RunKey(resumed.project, member).at(release.revision))
        if last.collects and last.spec.suite.targets.get(last.spec.target, Target()).start:
            raise InputError(
                f"The target {last.spec.target} runs only while the command that started this release does. "
                "Whoever ran that command can resume it by repeating it."
            )
        if member != resumed.run:
            if max_spend:
                last.spec.suite.max_spend = max_spend
            rows = calibration_records(connection, last.key)
            add_revision(connection, last.key.of_run, driver, last.spec, submission, rows)


def _candidate_last(project: str, release: Run) -> list[tuple[str, RunKey]]:
    """So that it is "the latest run", for commands that are given none."""
    parts = [(role, RunKey(project, child)) for role, child in zip(ROLES, release.children, strict=False)]
    return sorted(parts, key=lambda part: part[0] == CANDIDATE)


def _size_sample(
    connection: Connection,
    child: RunKey,
    role: str,
    spec: RunSpec,
    release: Run,
    suite: Suite,
    calibration: Iterable[Record],
) -> None:
    """A small fresh sample while stored labels vouch for the juries. Once they don't, the full one.

    The baseline's stays small: the candidate's labels test the judges of both.
    """
    small = min(suite.release.fresh_sample or DEFAULT_FRESH_SAMPLE, suite.sample_size)
    vouched = _has_labels(connection, child, spec.suite, calibration) and not _was_doubted(
        connection, child, release
    )
    spec.suite.sample_size = small if vouched or role == BASELINE else suite.sample_size
    if release.revision:  # a sample never shrinks under its reviewers
        earlier = read_revision(connection, child.at(release.revision)).spec.suite.sample_size
        spec.suite.sample_size = max(spec.suite.sample_size, earlier)


def _has_labels(connection: Connection, run: RunKey, suite: Suite, calibration: Iterable[Record]) -> bool:
    counts = Counter((row.rubric, gate_locale(suite, row.locale)) for row in calibration)
    known: Counter[tuple[str, str]] = Counter()
    stored = select(labels.c.rubric, labels.c.locale, func.count(labels.c.item.distinct())).where(
        labels.c.project == run.project, labels.c.suite == suite.name, labels.c.chosen != CHOSEN_REVIEW
    )
    for rubric, locale, count in connection.execute(stored.group_by(labels.c.rubric, labels.c.locale)):
        known[rubric, gate_locale(suite, locale)] += count
    counts |= known  # the file's labels are among the stored ones once a run has read it
    locales = connection.scalars(select(cases.c.locale).distinct().where(run.owns(cases))).all()
    return all(
        counts[rubric.name, gate_locale(suite, locale)] >= MIN_LABELS
        for rubric in suite.rubrics
        for locale in locales
    )


def _was_doubted(connection: Connection, child: RunKey, release: Run) -> bool:
    """Whether the last revision had a rubric withheld, or a jury that fresh labels contradicted."""
    last = RunKey(child.project, release.id).at(release.revision)
    report = find_report(connection, last) or Report()
    kinds = {reason.kind for reason in report.reasons}
    return "jury" in kinds or ("unfinished" not in kinds and any(each.withheld for each in report.rubrics))
