"""Keeping a suite that is known only from the runs that a client submitted."""

from collections.abc import Iterator
from contextlib import closing

from sqlalchemy import Connection, select

from jurybox.batches import in_batches
from jurybox.errors import NotFoundError
from jurybox_gateway.runs import read_run
from jurybox_gateway.suites import store
from jurybox_gateway.suites.files import NewFiles
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, RUN_KIND_EVALUATION, RUN_KIND_RELEASE
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suites_pb2 import FILE_ROLE_CALIBRATION, FILE_ROLE_RECORDED, SaveSuiteRequest
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.pinned import calibration_records
from jurybox_runtime.store.rows import PAGE, Revision, answered, read_revision
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.gateway import cases, revisions, runs


def latest_submission(connection: Connection, project: str, name: str) -> Revision:
    """Of the latest run that tested a target, or else of the latest run."""
    query = select(runs.c.run).where(
        runs.c.project == project,
        runs.c.suite == name,
        runs.c.kind != RUN_KIND_AUDIT,
        runs.c.parent.is_(None),
    )
    query = query.order_by(
        runs.c.kind.in_([RUN_KIND_EVALUATION, RUN_KIND_RELEASE]).desc(), runs.c.create_time.desc()
    )
    run = connection.scalar(query.limit(1)) if name.isprintable() else None
    if run is None:
        raise NotFoundError(f"No run belongs to a suite called {name!r}.")
    submitted = select(revisions.c.revision).where(
        revisions.c.project == project, revisions.c.run == run, revisions.c.submission != ""
    )
    return read_revision(connection, RevisionKey(project, run, max(connection.scalars(submitted))))


def adopt(connection: Connection, revision: Revision) -> str:
    key, spec = revision.key, revision.spec
    suite_id = store.save(connection, key.project, SaveSuiteRequest(suite=spec.suite))
    parts = _parts(connection, revision)
    # A release's baseline has the same labelled rows as its candidate.
    labelled = (row for part in parts[1:] or parts for row in calibration_records(connection, part.key))
    kinds = [(NewFiles(FILE_ROLE_CALIBRATION), in_batches(labelled))]
    for target, part in {part.spec.target: part for part in parts[:2]}.items():
        if target in spec.suite.targets and spec.suite.targets[target].recorded:
            kinds.append((NewFiles(FILE_ROLE_RECORDED, target), in_batches(_recorded(connection, part))))
    for files, batches in kinds:
        with closing(files):
            for batch in batches:
                files.add((), batch)
            files.store(connection, key.project, suite_id)
    return suite_id


def cases_to_adopt(connection: Connection, revision: Revision) -> Iterator[GoldenEntry]:
    """The run's cases that the golden set lacks."""
    golden = GoldenSet(revision.key.project, revision.spec.suite.name)
    known = {entry.record.id for entry in golden.entries(connection, ENTRY_KIND_CASE)}
    for case in _cases(connection, _parts(connection, revision)[0]):
        if case.record.id not in known:
            yield GoldenEntry(record=case.record)


def _parts(connection: Connection, revision: Revision) -> list[Revision]:
    """The runs that hold its cases and labelled rows: a release's own, or else itself."""
    key = revision.key
    children = read_run(connection, key.project, key.run).children
    return [read_revision(connection, RevisionKey(key.project, run, key.revision)) for run in children] or [
        revision
    ]


def _recorded(connection: Connection, revision: Revision) -> Iterator[Record]:
    return (answered(case.record, case.recorded) for case in _cases(connection, revision))


def _cases(connection: Connection, revision: Revision) -> Iterator[Case]:
    query = select(cases.c.body).where(revision.key.of_run.owns(cases)).order_by(cases.c.position)
    return map(Case.FromString, connection.scalars(query.execution_options(yield_per=PAGE)))
