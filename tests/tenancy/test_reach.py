"""What a suite can make a server read or call. Every address here is a server of the test's own."""

import re
from contextlib import closing

import httpx2
import pytest
from aiohttp import web

from jurybox.errors import InputError
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RUN_STATE_FINISHED, RUN_STATE_PAUSED
from jurybox_runtime.calls.access import OperatorAccess
from jurybox_runtime.calls.http import Http
from jurybox_runtime.checks import Checks
from tests.support.site import Site
from tests.support.stand_in import StandIn
from tests.support.team import Team, cases
from tests.support.waiting import wait_until
from tests.tenancy.tenant import OPERATORS_KEY, Tenant, unique
from tests.web.test_review_command import reviewing


@pytest.fixture
def unlisted():
    """It differs from the listed one only in its port. Nothing may reach it."""
    with closing(StandIn()) as server:
        yield server
    assert server.calls == []


@pytest.fixture
def ours(hosted):
    return Tenant(hosted)


@pytest.fixture
def listed(hosted):
    return hosted.team.stand_in


def with_http(tenant, **http):
    suite = tenant.settings(rubrics=[])
    suite["targets"]["current"] = {"http": {"answer": "answer"} | http}
    return suite


def probe(tenant, suite, **record):
    return tenant.call("ProbeTarget", spec={"suite": suite, "target": "current"}, record=cases(1)[0] | record)


def test_a_suite_cannot_name_a_variable_or_an_unlisted_host_or_take_a_key_elsewhere(ours, listed, unlisted):
    for change, cause in [
        ({"api_key_env": "SERVERS_OWN"}, "never reads a variable"),
        ({"api_key_env": "PROVIDER_KEY"}, "never reads a variable"),
        ({"base_url": f"{unlisted.url}/v1"}, "may not call"),
        ({"api_key_env": "SHARED", "base_url": f"{listed.url}/v2"}, "may be sent only to"),
        ({"api_key_env": "SHARED", "base_url": f"{listed.url}/v1/%2e%2e/v2"}, "may be sent only to"),
    ]:
        suite = ours.settings()
        suite["models"]["a"] |= change
        with pytest.raises(InputError, match=cause):
            ours.submit(suite=suite)


def test_a_credential_serves_only_the_projects_that_it_lists(hosted, ours, listed):
    hr, suite, name = Tenant(hosted, name="hr"), ours.settings(), unique()
    suite["models"]["a"] |= {"api_key_env": "HR_ONLY", "model": name}
    assert hr.ended(hr.submit(suite=suite)).state == RUN_STATE_FINISHED
    assert {call.headers["Authorization"] for call in listed.calls_to(name)} == {f"Bearer {OPERATORS_KEY}"}
    with pytest.raises(InputError, match="no credential HR_ONLY for this project"):
        ours.submit(suite=suite)
    assert ["HR_ONLY" in each.call("ListCredentials").credentials for each in (hr, ours)] == [True, False]


def test_a_suites_paths_and_commands_mean_nothing_to_the_server(ours, listed, tmp_path):
    (private := tmp_path / "private.jsonl").write_text('{"input": "file-of-the-server"}\n')
    listed.routes["/ask"] = lambda call: {"answer": call.query["q"]}
    suite = with_http(ours, url=f"{listed.url}/ask?q={{{{input}}}}")
    suite |= {"cases": str(private), "calibration": str(private)}
    suite["targets"]["current"] |= {"start": f"touch {tmp_path}/started"}
    run = ours.ended(ours.submit(suite=suite, labels=0))
    items = str(ours.call("StreamItems", run_id=run.id))
    assert ("question 1" in items, "file-of-the-server" in items, (tmp_path / "started").exists()) == (
        True,
        False,
        False,
    )


def test_a_redirect_is_not_followed_by_a_model_or_a_target(ours, listed, unlisted):
    listed.routes["/v1/moved"] = listed.models["moved"] = lambda _: web.Response(
        status=307, headers={"Location": unlisted.url}
    )
    model = ours.settings()
    model["models"]["bot"] |= {"model": "moved", "api_key_env": "SHARED"}
    http = with_http(ours, url=f"{listed.url}/v1/moved?q={{{{input}}}}", headers={"X-Key": "${SHARED}"})
    assert ["307" in probe(ours, suite).failure.message for suite in (model, http)] == [True, True]


def test_a_case_cannot_choose_the_host_or_move_a_key_or_name_a_secret(ours, listed, unlisted):
    with pytest.raises(InputError, match="host written out"):
        probe(ours, with_http(ours, url="http://{{input}}/"), input=unlisted.url.removeprefix("http://"))
    listed.routes["/v1/ask"] = lambda call: {"answer": call.query["q"]}
    key = {"X-Key": "${SHARED}"}
    moved = with_http(ours, url=f"{listed.url}/v1/{{{{input}}}}/other", headers=key)
    assert "may be sent only to" in probe(ours, moved, input="..").failure.message
    asked = with_http(ours, url=f"{listed.url}/v1/ask?q={{{{input}}}}", headers=key)
    assert probe(ours, asked, input="${SHARED} ${SERVERS_OWN}").record.response == "${SHARED} ${SERVERS_OWN}"


def test_a_credential_cannot_go_in_a_body_or_under_another_sites_name(ours, listed):
    url, before = f"{listed.url}/v1/ask?q={{{{input}}}}", len(listed.calls)
    for http, cause in [
        ({"body": {"struct_value": {"say_backwards": "${SHARED}"}}}, "only in a header"),
        ({"headers": {"X-Key": "${SHARED}", "host": "localhost"}}, "Host header"),
        ({"headers": {"Host": "other.test"}}, "may not call other.test"),
    ]:
        assert cause in probe(ours, with_http(ours, url=url, **http)).failure.message
    assert len(listed.calls) == before


def test_a_link_check_and_a_schema_reach_no_unlisted_host(ours, listed, unlisted):
    page, other = (server.url.replace("127.0.0.1", "localhost") for server in (listed, unlisted))
    listed.routes["/away"] = lambda _: web.Response(status=302, headers={"Location": unlisted.url})
    listed.models["linking"] = lambda _: f'"See {page}/away now."'
    with pytest.raises(InputError, match="may not call"):
        ours.submit(suite=ours.settings(checks=[{"kind": "link_status", "hosts": ["127.0.0.1"]}]))
    suite = ours.settings(rubrics=[], checks=[{"kind": "link_status", "hosts": ["localhost"]}])
    suite["models"]["bot"]["model"] = "linking"
    run = ours.ended(ours.submit(1, suite, labels=0))
    assert "whose host is not listed" in str(ours.call("GetCase", run_id=run.id))
    suite["checks"] = [{"kind": "json_schema", "schema": {"$ref": f"{other}/schema.json"}}]
    try:
        told = str(ours.call("GetCase", run_id=ours.ended(ours.submit(1, suite, labels=0)).id))
    except InputError as error:
        told = str(error)
    assert "fetched" in told


async def test_a_link_is_checked_against_the_operators_list_as_it_is_fetched(stand_in, unlisted):
    """As for a run that was stored before the list changed, whose own check admits both."""
    stand_in.routes["/away"] = lambda _: web.Response(status=302, headers={"Location": unlisted.url})
    http = Http(OperatorAccess({}, [stand_in.url.removeprefix("http://")], {}))
    checks = Checks([Check(kind="link_status", hosts=["127.0.0.1"])], http.session)
    (outcome,) = await checks.run(Record(response=f"See {stand_in.url}/away and {unlisted.url}/page now."))
    await http.close()
    assert (str(outcome).count("this server may not call"), len(stand_in.calls)) == (2, 1)


def test_the_assistant_and_the_search_api_reach_no_unlisted_host(ours, unlisted):
    suite = ours.settings(assistant="helper")
    suite["models"]["helper"] = {"base_url": f"{unlisted.url}/v1", "model": "helper"}
    _, item = ours.take(ours.ended(ours.submit(suite=suite)).id, "Lena")
    reason = wait_until(lambda: ours.call("GetAssistance", name=item.name, reviewer="Lena").assistance.reason)
    assert "may not call" in reason
    suite["generator"]["search"] = {"provider": "searxng", "base_url": unlisted.url}
    with pytest.raises(InputError, match=r"generator\.search: This server may not call"):
        ours.call("SubmitRun", spec={"suite": suite, "order": {"cases": {"count": 1}}})


def test_a_run_that_a_command_stored_gains_none_of_its_rights_on_the_server(
    hosted, ours, listed, stand_in, tmp_path
):
    """The command may call its own stand-in, and the server may not."""
    team = Team(tmp_path, stand_in)
    team.environment |= {
        "JURYBOX_DATABASE_URL": hosted.settings["JURYBOX_DATABASE_URL"],
        "JURYBOX_PROJECT": ours.name,
    }
    team.environment["SERVERS_OWN"] = "variable-of-the-user"
    stand_in.models["bot"] = lambda call: f"On {call.last_message}, see {stand_in.url}/page"
    stand_in.routes["/page"] = lambda _: web.Response()
    team.suite["models"]["a"] = hosted.team.model(name := unique(), api_key_env="SERVERS_OWN")
    team.suite["checks"] = [{"kind": "link_status", "hosts": ["127.0.0.1"]}]
    team.suite["sample_size"] = 10
    del team.suite["calibration"]
    team.write("cases.jsonl", cases(30, 2))
    run = team.run().report["run_id"]
    before = len(stand_in.calls), len(listed.calls_to(name))
    for _ in range(10):
        ours.label(run, "Lena")
    revised = ours.ended(run)
    assert (revised.state, "This server" in revised.state_reason) == (RUN_STATE_PAUSED, True)
    with pytest.raises(InputError, match="This server"):
        ours.call("ResumeRun", run_id=run)
    assert (len(stand_in.calls), len(listed.calls_to(name))) == before


def test_a_server_with_a_public_address_is_not_personal_and_a_proxy_widens_nothing(team, unlisted):
    with closing(
        Site(team, JURYBOX_PUBLIC_URL="https://jurybox.test", http_proxy=unlisted.url, no_proxy="")
    ) as site:
        refused = site.stranger().post(
            "/v1/ProbeTarget",
            json={"spec": {"suite": team.suite, "target": "current"}, "record": {"input": "Why?"}},
            headers={"Authorization": f"Bearer {site.token('editor')}"},
        )
        assert ("may not call" in refused.text, site.call("ListCredentials").takes_keys) == (True, False)


def test_an_editor_of_the_review_command_cannot_send_the_users_variables_elsewhere(team, unlisted):
    team.environment |= {
        "OWN_KEY": "key-of-the-user",
        "OTHER": "secret-of-the-user",
        "JURYBOX_HTTP_PORT": "0",
    }
    team.suite["models"]["bot"]["api_key_env"] = "OWN_KEY"
    team.run()
    token = team.jurybox("tokens", "create", "Eddie", "--role", "editor").output.split()[-1]

    def probed(**model):
        suite = team.suite | {"models": team.suite["models"] | {"bot": team.model("bot", **model)}}
        request = {"spec": {"suite": suite, "target": "current"}, "record": {"input": "Why?"}}
        return client.post("/v1/ProbeTarget", json=request).status_code

    with (
        reviewing(team, "--no-browser") as link,
        httpx2.Client(base_url=re.match(r"http://[^/]+", link)[0], trust_env=False) as client,
    ):
        client.headers["Authorization"] = f"Bearer {token}"
        assert probed(api_key_env="OWN_KEY") == 200
        assert [probed(api_key_env="OTHER"), probed(api_key_env="OWN_KEY", base_url=unlisted.url)] == [
            400,
            400,
        ]
