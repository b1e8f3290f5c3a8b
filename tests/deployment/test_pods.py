"""The rendered pods as local processes, on real NATS and PostgreSQL."""

import asyncio
import json
from contextlib import closing

import pytest

from jurybox.client import Client
from jurybox_proto.record_pb2 import Record
from jurybox_proto.score_pb2 import ScoreRequest
from tests.deployment.chart import SERVICES, render
from tests.deployment.node import Node, get
from tests.deployment.programs import ROOT, program
from tests.support.stand_in import StandIn
from tests.support.team import Team
from tests.support.waiting import wait_until

KEY = "key-of-the-provider"
PASSING = {"startup": True, "readiness": True, "liveness": True}


@pytest.fixture(scope="module")
def provider():
    with closing(StandIn()) as server:
        yield server


@pytest.fixture(scope="module")
def node(tmp_path_factory, postgres, provider):
    """A trial installation. The services start before the migration, as they can in a cluster."""
    program("nats-server")
    values = {
        "allowedHosts": ["127.0.0.1"],
        "credentials": {
            "LLM_KEY": {"url": f"{provider.url}/v1", "existingSecret": "providers", "key": "llm"}
        },
        "ingress": {"http": {"host": "jurybox.example.com"}},
        "defaults": {"autoscaling": {"kind": "keda"}},
        "services": {"gateway": {"autoscaling": {"kind": "hpa"}}},
        "drain": {"delaySeconds": 3},
    }
    with closing(Node(tmp_path_factory.mktemp("node"), render(values), {"providers": {"llm": KEY}})) as node:
        node.elsewhere["postgresql://jurybox@jurybox-postgresql:5432/jurybox"] = postgres.new_database()
        for name in "nats", *SERVICES:
            node.start(name)
        wait_until(lambda: all(node.passes(name, "liveness") for name in ("nats", *SERVICES)))
        node.before_migration = {name: node.probes(name) for name in SERVICES}
        node.finish("migrate")
        node.wait_until_ready("nats", *SERVICES)
        yield node


@pytest.fixture
def team(tmp_path, provider, node):
    team = Team(tmp_path, provider)
    team.environment |= node.variables("test")
    return team


def test_services_are_alive_but_not_started_until_the_job_has_migrated(node):
    waiting = {"startup": False, "readiness": False, "liveness": True}
    assert node.before_migration == dict.fromkeys(SERVICES, waiting)
    assert {name: node.probes(name) for name in SERVICES} == dict.fromkeys(SERVICES, PASSING)


def test_the_example_runs_through_grpc(team):
    result = team.reporting("run", ROOT / "examples/hr-bot/suite.yaml")
    assert result.status == 0, result.output
    assert [rubric["withheld"] for rubric in result.report["rubrics"]] == [False] * 4
    assert 0 < result.report["overall"]["passed"] < len({item["id"] for item in result.items})
    assert team.stored_bytes() == b""


def test_a_providers_key_reaches_its_endpoint_in_a_run_and_in_score(team, node, provider):
    async def score():
        record = Record(input="A new question", response="A new answer", locale="en")
        async with Client(team.environment["JURYBOX_SERVER"], team.environment["JURYBOX_TOKEN"]) as client:
            await client.score(ScoreRequest(run_id=result.report["run_id"], record=record))

    for model in team.suite["models"].values():
        model["api_key_env"] = "LLM_KEY"
    result = team.run()
    assert result.status == 0, result.output
    calls = len(provider.calls)
    asyncio.run(score())
    assert len(provider.calls) > calls
    assert {call.headers["Authorization"] for call in provider.calls} == {f"Bearer {KEY}"}


def test_helm_test_passes_and_fails_with_a_wrong_token(node, monkeypatch):
    node.finish("test")
    assert "faithfulness" in node.log("test")
    monkeypatch.setitem(node.secrets["jurybox-token"], "token", "wrong")
    assert (node.start("test").wait(), "token" in node.log("test")) == (2, True)


def test_the_pages_answer_at_the_ingresss_host_and_no_other(node):
    def status(host):
        return get(node.resolved("jurybox-gateway:8470"), "/sign-in", Host=host)[0]

    assert (status("jurybox.example.com"), status("other.example.com")) == (200, 400)


def test_the_notes_command_signs_the_operator_in_and_no_log_holds_a_secret(node, team):
    team.environment = node.variables("gateway")
    assert "http://jurybox.example.com/sign-in/" in team.jurybox("sign-in").output
    secrets = [KEY, "/sign-in/", *map(team.environment.get, ["JURYBOX_TOKEN", "PGPASSWORD", "NATS_PASSWORD"])]
    assert [(name, each) for name in SERVICES for each in secrets if each in node.log(name)] == []


def test_the_bundled_database_has_the_user_and_password_that_the_services_send(node):
    server, client = node.variables("postgresql"), node.variables("migrate")
    assert (server["POSTGRES_USER"], server["POSTGRES_PASSWORD"]) == ("jurybox", client["PGPASSWORD"])


def test_keda_finds_each_queue_where_it_is_told_to_look(node):
    watched = {}
    for name, scaler in node.objects.of("ScaledObject").items():
        (trigger,) = [each["metadata"] for each in scaler["spec"]["triggers"]]
        address = node.resolved(trigger["natsServerMonitoringEndpoint"])
        (account,) = json.loads(get(address, f"/jsz?acc={trigger['account']}&consumers=true")[1])[
            "account_details"
        ]
        (stream,) = [each for each in account["stream_detail"] if each["name"] == trigger["stream"]]
        assert trigger["consumer"] in [each["name"] for each in stream["consumer_detail"]]
        watched[trigger["consumer"]] = name
    assert set(watched.values()) == SERVICES - {"gateway"}


def test_an_outage_of_nats_makes_services_unready_and_restarts_none(node):
    node.processes["nats"].kill()
    wait_until(lambda: not any(node.passes(name, "readiness") for name in SERVICES))
    probes = {name: node.probes(name) for name in SERVICES}
    node.start("nats")
    node.wait_until_ready(*SERVICES)
    assert probes == dict.fromkeys(SERVICES, PASSING | {"readiness": False})


def test_a_gateway_that_is_told_to_stop_turns_unready_and_serves_on(node):
    node.processes["gateway"].terminate()
    wait_until(lambda: not node.passes("gateway", "readiness"))
    assert get(node.resolved("jurybox-gateway:8470"), "/sign-in", Host="jurybox.example.com")[0] == 200
    assert node.processes["gateway"].wait() == 0
    node.start("gateway")
    node.wait_until_ready("gateway")
