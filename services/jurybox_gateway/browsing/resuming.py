"""Going on with a run that stopped early, from what its last revision stored."""

from sqlalchemy import Connection, select

from jurybox.errors import ConflictError, InputError
from jurybox.phrases import word_for
from jurybox_gateway.intake.spec import settled_spec
from jurybox_gateway.runs import live_run, read_run
from jurybox_gateway.starting import next_revision
from jurybox_proto.browsing_pb2 import ResumeRunRequest
from jurybox_proto.run_pb2 import RUN_STATE_CANCELLED, RUN_STATE_FAILED, RUN_STATE_PAUSED, Run, RunState
from jurybox_proto.suite_pb2 import Target
from jurybox_runtime.calls.access import Access
from jurybox_runtime.store.pinned import calibration_records
from jurybox_runtime.store.rows import Revision, outline_pages, read_revision
from jurybox_runtime.store.statements import RunKey, lock
from jurybox_runtime.store.tables.gateway import revisions

RESUMABLE = (RUN_STATE_PAUSED, RUN_STATE_CANCELLED, RUN_STATE_FAILED)


def resume(
    connection: Connection, project: str, driver: str, access: Access, request: ResumeRunRequest
) -> Run:
    if not request.run_id:
        raise InputError("Name the run to resume.")
    named = read_run(connection, project, request.run_id)
    key = RunKey(project, named.id)
    lock(connection, project, named.parent or named.id)
    run = live_run(connection, project, driver, key.run)
    if run.state not in RESUMABLE:
        state = word_for(RunState, run.state).replace("_", " ")
        raise ConflictError(f"Run {run.id} is {state}. Only a paused, cancelled or failed run is resumed.")
    last = read_revision(connection, key.at(run.revision))
    _check_reachable(connection, last)
    if request.HasField("max_spend"):
        last.spec.suite.max_spend = request.max_spend
    settled_spec(last.spec, access)  # whoever started it may have been allowed other hosts and keys
    submission = connection.scalars(select(revisions.c.submission).where(last.key.owns(revisions))).one()
    next_revision(connection, key, driver, last.spec, submission, calibration_records(connection, last.key))
    return read_run(connection, project, key.run)


def _check_reachable(connection: Connection, last: Revision) -> None:
    """A target that a command started went with that command, and its port may be another program's now."""
    if last.collects and last.spec.suite.targets.get(last.spec.target, Target()).start:
        pages = outline_pages(connection, last.key.of_run)
        if any(outline.item is None for page in pages for outline in page):
            raise InputError(
                f"Some cases have no response yet, and the target {last.spec.target} runs only while the "
                "command that started this run does. Whoever ran that command can resume it by repeating it."
            )
