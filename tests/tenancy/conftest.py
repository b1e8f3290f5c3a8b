import json
from contextlib import closing

import pytest

from tests.support.servers import Nats
from tests.support.site import Site
from tests.support.stand_in import StandIn, echo_bot
from tests.support.team import Team
from tests.support.writer import writer
from tests.tenancy.tenant import OPERATORS_KEY, Tenant
from tests.web.conftest import check_accessibility, open_page

__all__ = ["check_accessibility", "open_page"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server for all these tests, each of which has projects of its own."""
    with closing(StandIn()) as stand_in:
        stand_in.models |= {"bot2": echo_bot, "writer": writer}
        with closing(Site(Team(tmp_path_factory.mktemp("tenancy"), stand_in))) as started:
            yield started


@pytest.fixture
def ours(site):
    return Tenant(site)


@pytest.fixture
def theirs(site):
    return Tenant(site)


@pytest.fixture(scope="session")
def hosted(tmp_path_factory, postgres):
    """Two judge-runners on NATS and PostgreSQL. It may call its own stand-in, and no other port."""
    folder = tmp_path_factory.mktemp("hosted")
    with closing(StandIn()) as stand_in, closing(Nats(folder / "nats")) as nats:
        stand_in.models |= {"bot2": echo_bot, "writer": writer}
        bound = {"env": "PROVIDER_KEY", "url": f"{stand_in.url}/v1"}
        credentials = {
            "SHARED": bound,
            "HR_ONLY": bound | {"projects": ["hr"]},
            "PACED": bound | {"env": "PACED_KEY", "requests_per_minute": 1200},
        }
        settings = {
            "JURYBOX_NATS_URL": nats.url,
            "JURYBOX_DATABASE_URL": postgres.new_database(),
            "JURYBOX_ALLOWED_HOSTS": f"{stand_in.url.removeprefix('http://')},localhost",
            "JURYBOX_CREDENTIALS": json.dumps(credentials),
            "PROVIDER_KEY": OPERATORS_KEY,
            "PACED_KEY": "paced-key",
            "SERVERS_OWN": "variable-of-the-server",
        }
        with closing(Site(Team(folder, stand_in), **settings)) as started:
            started.serve("judge-runner")
            yield started
