from contextlib import closing

import pytest

from jurybox.sync_client import SyncClient
from tests.api.calling import Json
from tests.support.servers import TOKEN, Installation, Nats


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with closing(Installation(tmp_path_factory.mktemp("server"))) as installation:
        installation.serve("")
        yield installation


@pytest.fixture(scope="package")
def replicas(tmp_path_factory, postgres):
    """Two servers on one PostgreSQL and one NATS. `addresses` has the gRPC port of each."""
    folder = tmp_path_factory.mktemp("replicas")
    with closing(Nats(folder / "nats")) as nats:
        settings = {
            "JURYBOX_NATS_URL": nats.url,
            "JURYBOX_DATABASE_URL": postgres.new_database(),
            "JURYBOX_ALLOWED_HOSTS": "127.0.0.1",
        }
        with closing(Installation(folder, **settings)) as installation:
            installation.serve("", "gateway")
            yield installation


@pytest.fixture
def team(team):
    """Tests share a server, so each has a suite and models of its own."""
    team.suite["name"] = team.folder.name
    return team


@pytest.fixture
def client(server):
    with SyncClient(server.address, TOKEN) as client:
        yield client


@pytest.fixture
def http(server):
    with closing(Json(server)) as http:
        yield http
