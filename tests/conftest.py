import shutil
import signal
from contextlib import closing
from functools import cache

import pytest
import typer.testing
from playwright.async_api import async_playwright, expect

from jurybox_cli.process import tune_interpreter
from tests.support import needs
from tests.support.compiled_sql import share_compiled_sql
from tests.support.servers import Nats, Postgres
from tests.support.site import own_site
from tests.support.stand_in import StandIn
from tests.support.team import Team
from tests.support.waiting import PATIENCE_SECONDS

# These begin first, or one worker would be left to finish alone.
SLOW_FOLDERS = {"deployment", "drills", "hosted", "runs", "tenancy", "web"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]

# A shell's background job ignores Ctrl-C, and so would the commands that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Most commands run in this process, where Python's own settings would spend a fifth of the time on garbage.
tune_interpreter()
share_compiled_sql()
typer.testing._get_command = cache(typer.testing._get_command)  # or it builds every command for each call
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests go to one worker, so that the servers that they share start once."""
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture
def stand_in():
    with closing(StandIn()) as server:
        yield server


@pytest.fixture
def team(tmp_path, stand_in):
    return Team(tmp_path, stand_in)


@pytest.fixture
def one_judge(team):
    """For tests that are not about the jury, which would make three times the calls."""
    team.rubric["judges"] = ["a"]
    return team


@pytest.fixture
def nats(tmp_path):
    with closing(Nats(tmp_path / "nats")) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_setting(request):
    """JURYBOX_DATABASE_URL for each kind of database. It is empty for the embedded one."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """Tests take a new project on it. Its default project is kept for the journey from a first sign-in."""
    with own_site(tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture(scope="session")
async def browser():
    # The whole browser takes twice the time, since it draws a window for each context.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if chromium is None:
        needs.missing("chromium", "apt-get install chromium-headless-shell")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        await browser.close()
