"""The commands of admins and operators, and TLS on the gRPC port."""

import re
import subprocess
from contextlib import closing

import pytest

from jurybox.errors import InputError, UnavailableError
from jurybox.sync_client import SyncClient
from jurybox_gateway.access.tls import server_credentials
from jurybox_proto.service_pb2 import ListRunsRequest
from tests.support.servers import TOKEN, Installation


def test_an_operator_makes_a_project_whose_admin_works_with_a_token(site, team):
    team.environment = site.client_settings | {"JURYBOX_PROJECT": "legal"}
    assert "There is no project 'legal'" in team.jurybox("runs").output
    assert team.jurybox("projects", "create", "legal", "--budget", 40).status == 0
    assert re.search(r"legal +\$0.00 +\$40.00", team.jurybox("projects", "list").output)
    assert "now none" in team.jurybox("projects", "budget", "legal", "none").output
    link = team.jurybox("sign-in").output.split()[-1]
    assert "You are the operator" in (page := site.stranger().get(link).text) or "Otto" in page

    token = team.jurybox("tokens", "create", "Build", "--role", "admin").output.split()[-1]
    team.environment = site.client_settings | {"JURYBOX_TOKEN": token}
    run = team.run().report["run_id"]
    assert "/sign-in/" in team.jurybox("people", "invite", "Lena", "--role", "viewer").output
    team.jurybox("people", "change", "lena", "--role", "editor")
    assert re.search("Lena +editor +never", team.jurybox("people", "list").output)
    assert team.jurybox("people", "remove", "Lena").status == 0
    assert "Only an operator" in team.jurybox("projects", "delete", "legal", "--yes").output
    assert [team.jurybox("delete", run, *more).status for more in ([], ["--yes"], ["--yes"])] == [2, 0, 2]
    assert re.search(
        rf"Build \(token\) +DeleteRuns +done +deleted 1, run {run}", team.jurybox("audit-log").output
    )
    team.jurybox("tokens", "revoke", re.search(r"(\w+) +Build", team.jurybox("tokens", "list").output)[1])
    assert "refused the token" in team.jurybox("runs").output


def test_projects_keep_runs_apart_without_a_server_too(team):
    team.environment["JURYBOX_PROJECT"] = "legal"
    assert (team.run().status, (team.folder / "home" / "jurybox.db").exists()) == (2, False)
    team.jurybox("projects", "create", "legal")
    run = team.run().report["run_id"]
    assert "Deleted 0 runs" in team.jurybox("delete", "--before", "2001-01-01").output
    assert run in team.jurybox("runs").output
    del team.environment["JURYBOX_PROJECT"]
    assert run not in team.jurybox("runs").output
    assert [team.jurybox("projects", "delete", "legal", *more).status for more in ([], ["--yes"])] == [2, 0]
    assert team.jurybox("sign-in").output.split()[-1].startswith("http://127.0.0.1:8470/sign-in/")


def certificate(folder, name):
    files = folder / f"{name}.crt", folder / f"{name}.key"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]]
    subprocess.run(["openssl", *options.split(), *names], check=True, capture_output=True)
    return files


def test_with_tls_only_a_client_that_trusts_the_certificate_gets_through(team):
    (own, key), (other, other_key) = certificate(team.folder, "own"), certificate(team.folder, "other")
    for pair, cause in ((own, None), "Set both"), ((own, other_key), "must be PEM files"):
        with pytest.raises(InputError, match=cause):
            server_credentials(*pair)
    with closing(Installation(team.folder, JURYBOX_TLS_CERT=str(own), JURYBOX_TLS_KEY=str(key))) as server:
        server.serve("")
        team.environment = server.client_settings | {"JURYBOX_SERVER_CA": str(own)}
        assert team.run().status == 0
        plain = server.address.removeprefix("https://")
        for address, authority in (plain, None), (server.address, None), (server.address, other):
            client = SyncClient(address, TOKEN, server_ca=authority, retry_seconds=0)
            with client, pytest.raises(UnavailableError):
                client.list_runs(ListRunsRequest())
