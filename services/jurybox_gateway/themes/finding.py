"""Which run an order for themes is about, and the themes that it already has."""

from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection

from jurybox.errors import InputError
from jurybox.suite.generator_mistakes import generator_model
from jurybox_gateway.items import reported_revision
from jurybox_gateway.runs import RUNS, read_run
from jurybox_proto.run_pb2 import RUN_KIND_AUDIT, RUN_KIND_EVALUATION, RUN_KIND_THEMES
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.themes_pb2 import GetThemesRequest, GetThemesResponse
from jurybox_runtime.store.drafts import read_generation
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.store.tables.gateway import runs


def subject(connection: Connection, project: str, run_id: str, revision: int) -> RevisionKey:
    """A release stands for its candidate, and so does whichever of its runs is the latest."""
    run = read_run(connection, project, run_id)
    if run.parent and not run_id:
        run = read_run(connection, project, run.parent)
    parts = (read_run(connection, project, child) for child in run.children)
    run = next((part for part in parts if part.role == "candidate"), run)
    if run.kind not in (RUN_KIND_EVALUATION, RUN_KIND_AUDIT) or run.role == "pairs":
        raise InputError(
            f"Run {run.id} has no failures to group. Choose an evaluation, an audit or a release."
        )
    return reported_revision(connection, project, run.id, revision)


def writing_model(suite: Suite) -> str:
    """Empty if there is none. The application under test is never asked unless the suite names it."""
    with suppress(InputError):
        name = generator_model(suite)
        judges = {judge.model for judge in suite.judges.values()}
        if name in {suite.generator.model, *judges} or all(name != it.model for it in suite.targets.values()):
            return name
    return ""


def orders_for(connection: Connection, key: RevisionKey) -> Iterator[tuple[str, bool]]:
    """Each order that groups this revision's failures, the newest first, and whether it has finished."""
    begun = read_revision(connection, key).create_time
    query = RUNS.where(runs.c.project == key.project, runs.c.kind == RUN_KIND_THEMES)
    query = query.where(runs.c.update_time >= begun).order_by(runs.c.update_time.desc())
    for row in connection.execute(query).all():
        order = read_revision(connection, RevisionKey(key.project, row.run, row.revision)).spec.order.themes
        if (order.run_id, order.revision) == (key.run, key.revision) and not order.HasField("cases"):
            yield row.run, row.has_finished


def find_themes(connection: Connection, project: str, request: GetThemesRequest) -> GetThemesResponse:
    key = subject(connection, project, request.run_id, request.revision)
    model = writing_model(read_revision(connection, key).spec.suite)
    found = GetThemesResponse(run_id=key.run, revision=key.revision, model=model)
    for order_id, has_finished in orders_for(connection, key):
        if has_finished:
            found.order_id = order_id
            found.themes.CopyFrom(read_generation(connection, RunKey(project, order_id)).themes)
            break
        found.unfinished_order_id = found.unfinished_order_id or order_id
    return found
