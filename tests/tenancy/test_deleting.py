"""Deleting runs and projects, on both databases."""

import asyncio
import time
from contextlib import closing

import pytest
from sqlalchemy import event, func, select

from jurybox.errors import ConflictError, InputError, NotFoundError, UnauthenticatedError
from jurybox_gateway.projects import deleting
from jurybox_proto.projects_pb2 import DeleteRunsRequest
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.store.tables import metadata
from jurybox_runtime.store.tables.gateway import receipts
from tests.support.waiting import Gate
from tests.tenancy.tenant import Tenant


@pytest.fixture(params=["site", "hosted"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def database(server):
    with closing(Database(database_url(Settings.from_environment(server.settings)))) as opened:
        yield opened


def tables_with(database, project, *runs):
    tables = [table for table in metadata.sorted_tables if "run" in table.c or not runs]
    with database.reading() as connection:
        counts = {
            table.name: connection.scalar(
                select(func.count()).where(
                    table.c.project == project, *[table.c.run.in_(runs)] if runs else []
                )
            )
            for table in tables
        }
    return {name: count for name, count in counts.items() if count}


def test_a_run_goes_whole_and_its_labels_and_other_runs_stay(server, database):
    ours = Tenant(server)
    kept, run = ours.run, ours.new_run()
    name = ours.label(run, "Lena")
    before = tables_with(database, ours.name, kept)
    assert ours.call("DeleteRuns", run_id=run).deleted == 1
    assert (tables_with(database, ours.name, run), tables_with(database, ours.name, kept)) == (
        {"labels": 1},
        before,
    )
    with pytest.raises(NotFoundError):
        ours.call("GetReport", run_id=run)
    name.run_id = ours.new_run()
    assert [label.reviewer for label in ours.call("ListLabelHistory", name=name).labels] == ["Lena"]


def test_the_answers_that_name_a_run_go_with_it_and_no_request_is_done_again(server, database):
    ours = Tenant(server)
    starts = [{"id": ours.suite.id, "target": "current", "fresh": True, "request_id": name} for name in "ab"]
    gone, kept = (ours.ended(ours.call("StartSuite", **start).run.id).id for start in starts)
    ours.call("DeleteRuns", run_id=gone)
    with database.reading() as connection:
        assert gone.encode() not in b"".join(connection.scalars(select(receipts.c.response)))
    with pytest.raises(NotFoundError, match="has been deleted"):
        ours.call("StartSuite", **starts[0])
    assert ours.call("StartSuite", **starts[1]).run.id == kept
    assert [run.id for run in ours.call("ListRuns").runs] == [kept]


@pytest.mark.parametrize("by_date", [False, True])
def test_the_themes_that_quote_a_run_go_with_it(site, ours, by_date):
    run = ours.ended(ours.submit()).id
    order = {"themes": {"run_id": run, "without_model": True}}
    ours.ended(ours.call("SubmitRun", spec={"order": order}).run.id)
    which = {"before_time": {"seconds": 2**32}} if by_date else {"run_id": run}
    counted = ours.call("DeleteRuns", validate_only=True, **which).deleted
    assert ours.call("DeleteRuns", **which).deleted == counted
    assert list(ours.call("ListRuns").runs) == []


def test_a_release_goes_with_its_parts_and_only_with_them(site):
    ours = Tenant(site)
    parts = ours.call("GetRun", run_id=ours.release).run.children
    with pytest.raises(InputError, match="part of the release"):
        ours.call("DeleteRuns", run_id=parts[0])
    ours.call("DeleteRuns", run_id=ours.release)
    for part in parts:
        with pytest.raises(NotFoundError):
            ours.call("GetRun", run_id=part)


def test_old_runs_go_and_a_running_one_never_does(site, ours, theirs):
    go_on = Gate()

    async def stalling(_):
        await go_on.opened()
        return "At last."

    site.team.stand_in.models["stalling"], suite = stalling, ours.settings()
    suite["models"]["bot"]["model"] = "stalling"
    old, other, running = ours.run, theirs.run, ours.submit(1, suite)
    moment, newer = {"seconds": int(time.time()), "nanos": int(time.time() % 1 * 1e9)}, ours.new_run()
    with pytest.raises(ConflictError, match="is running"):
        ours.call("DeleteRuns", run_id=running)
    with pytest.raises(ConflictError, match="is running"):
        ours.call("DeleteProject", project=ours.name)
    response = ours.call("DeleteRuns", before_time=moment)
    go_on.open()
    left = {run.id for tenant in (ours, theirs) for run in tenant.call("ListRuns").runs}
    assert (response.deleted, response.running, left, old in left) == (1, 1, {running, newer, other}, False)


def test_a_project_leaves_no_row_and_its_name_starts_afresh(server, database):
    ours, theirs = Tenant(server), Tenant(server)
    token, page, suite = ours.caller("admin"), ours.client(), ours.suite.suite.name
    ours.label(ours.run, "Lena")
    assert all([ours.release, theirs.run, ours.call("ListGolden", query={"suite": suite}).entries])
    before = tables_with(database, theirs.name)
    server.call("DeleteProject", project=ours.name)
    assert (tables_with(database, ours.name), tables_with(database, theirs.name)) == ({}, before)
    assert dict(server.call("ListAuditEvents", operators=True).events[0].details) == {"project": ours.name}
    again = Tenant(server, name=ours.name)
    with pytest.raises(UnauthenticatedError):
        token("ListRuns")
    assert (
        page.get("/people").status_code,
        len(again.call("ListGolden", query={"suite": suite}).entries),
    ) == (401, 0)


async def test_rows_go_a_page_at_a_time_and_a_deletion_that_was_cut_short_is_finished(
    server, database, monkeypatch
):
    ours, sizes = Tenant(server), []
    run = await asyncio.to_thread(ours.new_run)

    def note(connection, cursor, statement, *_):
        sizes.append(cursor.rowcount * statement.startswith("DELETE"))
        if sizes.count(7) == 3 and sizes[-1] == 7:
            raise InterruptedError

    monkeypatch.setattr(deleting, "ROWS_AT_ONCE", 7)
    event.listen(database._engine, "after_cursor_execute", note)
    with pytest.raises(InterruptedError):
        await deleting.delete_runs(database, ours.name, "server", DeleteRunsRequest(run_id=run))
    assert (len(ours.call("ListRuns").runs), "votes" in tables_with(database, ours.name, run)) == (0, True)
    await deleting.delete_runs(database, ours.name, "server", DeleteRunsRequest(before_time={}))
    assert (tables_with(database, ours.name, run), max(sizes)) == ({}, 7)
