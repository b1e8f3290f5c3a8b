"""A real server that may use 1 GB of memory, and may call only its own stand-in."""

import resource
import sys
from contextlib import closing, contextmanager

import pytest

from jurybox.errors import InputError
from tests.support.site import Site
from tests.support.stand_in import StandIn, echo_bot
from tests.support.team import Team, cases
from tests.support.writer import writer
from tests.tenancy.tenant import Tenant

MEMORY_BYTES = 2**30


@contextmanager
def capped_tenant(folder, database=""):
    with closing(StandIn()) as stand_in:
        stand_in.models |= {"bot2": echo_bot, "writer": writer}
        allowed = stand_in.url.removeprefix("http://")
        with closing(
            Site(Team(folder, stand_in), JURYBOX_ALLOWED_HOSTS=allowed, JURYBOX_DATABASE_URL=database)
        ) as site:
            if sys.platform == "linux":
                resource.prlimit(site.processes[0].pid, resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
            tenant = Tenant(site)
            _check_that_it_calls_nobody_else(tenant)
            yield tenant
            assert "Traceback" not in site.log


def _check_that_it_calls_nobody_else(tenant):
    """A made-up request can name any address."""
    with closing(StandIn()) as other:
        suite = tenant.settings()
        suite["models"]["bot"]["base_url"] = other.url
        with pytest.raises(InputError, match="may not call"):
            tenant.call("ProbeTarget", spec={"suite": suite, "target": "current"}, record=cases(1)[0])
        assert not other.calls
