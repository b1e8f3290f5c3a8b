"""The gRPC API of one `jurybox serve`."""

import json
import re
from contextlib import closing
from urllib.request import urlopen

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from jurybox.api import Api, run_upload
from jurybox.client import Client
from jurybox.errors import InputError, NotFoundError
from jurybox.suite.file import read_suite
from jurybox_gateway.handlers import Handlers
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import SERVICES
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RunSpec
from tests.support.servers import TOKEN, Installation, free_port

METHODS = [f"/{service.full_name}/{method.name}" for service in SERVICES for method in service.methods]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    credentials = {"LLM_KEY": {"env": "OPERATORS_KEY", "url": "http://127.0.0.1:9/v1"}}
    settings = {
        "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
        "JURYBOX_CREDENTIALS": json.dumps(credentials),
        "OPERATORS_KEY": "k",
    }
    with closing(Installation(tmp_path_factory.mktemp("server"), **settings)) as installation:
        installation.serve("")
        yield installation


@pytest.fixture
def remote(team, server):
    team.environment |= server.client_settings
    team.suite["name"] = team.folder.name
    return team


@pytest.mark.parametrize("service", SERVICES, ids=lambda service: service.name)
def test_it_listens_on_loopback_and_answers_health_and_reflection(server, service):
    assert server.address.startswith("127.0.0.1:")
    with grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service.full_name)
        )
        described = ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(service.full_name)
    assert (health.status, described.service[0].name) == (
        health_pb2.HealthCheckResponse.SERVING,
        service.name,
    )
    with urlopen(re.search(r"http://\S+/healthz", server.log)[0]) as reply:
        assert json.load(reply) == {"status": "ok"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("metadata", [(), (("authorization", "Bearer wrong"),)])
def test_every_call_needs_the_token(server, method, metadata):
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError) as refusal:
        list(channel.unary_stream(method)(b"", metadata=metadata))
    assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_every_call_has_a_handler():
    calls = [name for name in vars(Api) if not name.startswith("_")]
    assert len(calls) == len(METHODS)
    assert [name for name in calls if not hasattr(Handlers, name)] == []


def test_without_a_token_a_server_makes_one_that_only_its_owner_can_read(team):
    with closing(Installation(team.folder, JURYBOX_TOKEN="")) as own:
        own.serve("")
        token = team.folder / "server-home" / "token"
        assert token.stat().st_mode & 0o077 == 0
        assert token.read_text() not in own.log
        team.environment |= {"JURYBOX_SERVER": own.address}
        assert "JURYBOX_TOKEN" in team.run().output
        team.environment["JURYBOX_TOKEN"] = token.read_text()
        assert team.run().status == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key_env": "OPERATORS_KEY"}, "never reads a variable that a suite names"),
        ({"api_key_env": "LLM_KEY"}, "may be sent only to http://127.0.0.1:9/v1"),
        ({"api_key_env": "LLM_KEY", "base_url": "http://127.0.0.1:9/v1/../admin"}, "may be sent only to"),
        ({"base_url": "http://localhost:9/v1"}, "may not call localhost"),
    ],
)
def test_a_suite_cannot_reach_the_servers_variables_or_an_unlisted_host(remote, stand_in, settings, message):
    remote.suite["models"]["a"] |= settings
    result = remote.run()
    assert (result.status, stand_in.calls) == (2, [])
    assert message in result.output


def test_a_link_check_cannot_name_an_unlisted_host(remote):
    remote.suite["checks"] = [{"kind": "link_status", "hosts": ["localhost"]}]
    assert "may not call localhost" in remote.run().output


def test_a_file_that_turns_out_broken_halfway_through_its_upload_starts_nothing(remote, stand_in):
    rows = "".join(json.dumps({"input": f"{number} {'x' * 5000}"}) + "\n" for number in range(500))
    (remote.folder / "cases.jsonl").write_text(rows + "{broken\n")
    result = remote.run()
    assert (result.status, stand_in.calls) == (2, [])
    assert "line 501" in result.output
    assert remote.suite["name"] not in remote.jurybox("runs").output


def test_probe_and_audit_work_against_a_server(remote):
    assert "On question 1" in remote.jurybox("probe", remote.save_suite()).output
    assert (
        remote.audit([{"input": "q", "response": "r", "human": {"r1": "pass"}}]).rubric["pass_rate"]["value"]
        == 1
    )


def test_a_server_that_is_down_is_named(team):
    team.environment["JURYBOX_SERVER"] = f"127.0.0.1:{free_port()}"
    result = team.run()
    assert result.status == 3
    assert "is not available" in result.output


async def test_a_program_submits_watches_and_reads_runs(remote, server):
    file = read_suite(remote.save_suite())
    async with Client(server.address, TOKEN) as client:
        ids = []
        for question in "One?", "Two BAD?", "Three?":
            cases = [Record(input=question, locale="en")]
            run = (
                await client.submit_run(
                    run_upload(RunSpec(suite=file.suite), cases, calibration=file.records("labelled.jsonl"))
                )
            ).run
            states = [
                change.run.state async for change in client.watch_run(api.WatchRunRequest(run_id=run.id))
            ]
            assert states[-1] == RUN_STATE_FINISHED
            ids.insert(0, run.id)
        parts = [part async for part in client.stream_items(api.StreamItemsRequest(run_id=ids[1]))]
        assert [item.label for part in parts for item in part.items] == ["fail"]
        first = await client.list_runs(api.ListRunsRequest(page_size=2))
        second = await client.list_runs(api.ListRunsRequest(page_size=1, page_token=first.next_page_token))
        assert [run.id for run in (*first.runs, *second.runs)] == ids
        with pytest.raises(NotFoundError):
            await client.get_report(api.GetReportRequest(run_id="nothing"))
        with pytest.raises(InputError, match="cases, record 1: the input is empty"):
            await client.submit_run(run_upload(RunSpec(suite=file.suite), [Record(id="1")]))
