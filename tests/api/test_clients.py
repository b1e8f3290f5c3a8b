"""The two Python clients, through a restart of their server."""

import asyncio
from contextlib import closing

import grpc
import pytest

from jurybox.api import suite_parts
from jurybox.client import Client
from jurybox.errors import InputError, UnavailableError, Violation
from jurybox.statuses import error_of, status_of
from jurybox.sync_client import SyncClient
from jurybox_proto import service_pb2 as api
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED
from jurybox_proto.suite_pb2 import Suite
from tests.support.servers import TOKEN, Installation, free_port
from tests.support.stand_in import echo_bot
from tests.support.waiting import Gate


async def test_watches_and_a_submission_outlast_a_gateway_that_is_killed(team, replicas, tmp_path):
    released = Gate()

    async def held_bot(call):
        await released.opened()
        return echo_bot(call)

    team.stand_in.models["bot"] = held_bot
    settings = replicas.settings | {"JURYBOX_GRPC_PORT": str(free_port())}
    with closing(Installation(tmp_path, **settings)) as own:
        (gateway,) = own.serve("gateway")
        with SyncClient(own.address, TOKEN) as blocking:
            async with Client(own.address, TOKEN) as client:
                watch = api.WatchRunRequest(run_id=blocking.submit_run(suite_parts(team.save_suite())).run.id)
                changes, blocking_changes = client.watch_run(watch), blocking.watch_run(watch)
                await anext(changes), next(blocking_changes)
                gateway.kill()
                gateway.wait()
                released.open()

                async def the_rest():
                    return [change async for change in changes]

                watched, also_watched, report, _ = await asyncio.gather(
                    the_rest(),
                    asyncio.to_thread(list, blocking_changes),
                    asyncio.to_thread(blocking.run_suite, team.save_suite(), fresh=True),
                    asyncio.to_thread(own.serve, "gateway"),
                )
    assert watched[-1].run.state == also_watched[-1].run.state == RUN_STATE_FINISHED
    assert (report.state, report.run_id == watch.run_id) == ("finished", False)


async def test_the_asynchronous_client_runs_a_suite_file_and_saves_its_report(team, server):
    async with Client(server.address, TOKEN, project="default") as client:
        report = await client.run_suite(team.save_suite())
        await client.download(report, "items.jsonl", team.folder / "items.jsonl")
        with pytest.raises(InputError):
            await client.download(report, "junit.xml", team.folder / "junit.xml")
    assert len((team.folder / "items.jsonl").read_text().splitlines()) == report.overall.cases == 20
    assert not list(team.folder.glob("*junit*"))


def test_a_server_that_never_answers_is_given_up_on():
    with SyncClient(f"127.0.0.1:{free_port()}", TOKEN) as client, pytest.raises(UnavailableError):
        client.list_runs(api.ListRunsRequest())


def test_a_long_error_in_any_script_still_arrives(client):
    suite = Suite(
        name="long", rubrics=[{"name": "退" * 150 + str(n), "judges": ["款" * 150]} for n in range(50)]
    )
    for _ in range(20):  # over its soft limit, gRPC drops a status only some of the time
        with pytest.raises(InputError, match="rubrics"):
            list(client.plan_cases(api.PlanCasesRequest(suite=suite, count=1)))


def test_a_status_carries_the_reason_the_fields_and_the_wait():
    sent = UnavailableError("Later.", reason="BUSY", violations=[Violation("a.b", "no.")], retry_seconds=2.5)
    read = error_of(grpc.StatusCode.UNAVAILABLE, status_of(sent))
    assert (type(read), str(read), vars(read)) == (UnavailableError, "Later.", vars(sent))
