"""`jurybox review`. The browser is a script that writes down its address."""

import re
import signal
import socket
from contextlib import contextmanager

import httpx2
import pytest

from tests.support.servers import stop
from tests.support.team import cases
from tests.support.waiting import wait_until
from tests.web.labelling import label_all


@pytest.fixture
def opened(team):
    """The file that gets each address that is opened."""
    script, addresses = team.folder / "browser", team.folder / "opened"
    script.write_text(f'#!/bin/sh\necho "$1" >> "{addresses}"\n')
    script.chmod(0o700)
    addresses.touch()
    team.environment |= {"BROWSER": str(script), "JURYBOX_HTTP_PORT": "0"}
    return addresses


@contextmanager
def reviewing(team, *arguments):
    """Yields the link, and then ends the command with Ctrl-C."""
    process = team.start("review", *arguments)
    try:
        lines = [process.stdout.readline() for _ in range(3)]
        assert "Ctrl-C" in lines[2], lines
        yield lines[1].strip()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == ("", 0)
    finally:
        stop(process)


def test_it_opens_the_runs_queue_on_loopback_and_a_free_port(team, opened):
    run = team.run().report["run_id"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        team.environment |= {"JURYBOX_HTTP_PORT": str(taken.getsockname()[1]), "JURYBOX_HOST": "0.0.0.0"}
        with reviewing(team, run, "--reviewer", "Rita") as link, httpx2.Client(trust_env=False) as client:
            assert wait_until(opened.read_text).split() == [link]
            page = client.post(link, follow_redirects=True)
    assert (page.status_code, page.url.host, page.url.path) == (200, "127.0.0.1", f"/review/{run}")
    assert "Rita" in page.text


@pytest.fixture
def waiting_run(team, opened):
    """A run whose models need one of the user's variables, and whose judges wait for labels."""
    team.environment["OWN_KEY"] = "key-of-the-user"
    for model in team.suite["models"].values():
        model["api_key_env"] = "OWN_KEY"
    team.write("cases.jsonl", cases(24, bad_every=2))
    team.suite["sample_size"] = 12
    del team.suite["calibration"]
    return team.run().report["run_id"]


async def test_a_run_goes_on_with_the_users_own_keys_once_its_sample_is_labelled(
    team, opened, waiting_run, browser
):
    team.stand_in.calls.clear()
    with reviewing(team, waiting_run, "--no-browser") as link:
        page = await browser.new_page()
        await page.goto(link)
        await page.get_by_label("Your name").fill("Olive")
        await page.keyboard.press("Enter")
        await label_all(page)
        wait_until(lambda: "finished" in team.start("runs").communicate()[0])
    assert {call.headers["Authorization"] for call in team.stand_in.calls} == {"Bearer key-of-the-user"}
    assert opened.read_text() == ""


def test_with_a_server_it_asks_for_a_link_and_exits(site, team, opened):
    person = site.link("editor", "Eddie").person
    team.environment |= site.client_settings
    command = team.start("review", "--reviewer", "eddie")  # a process reads BROWSER only once
    link = re.search(r"http\S+", command.communicate()[0])[0]
    assert (command.returncode, opened.read_text().split()) == (0, [link])
    assert site.stranger().post(link).headers["location"] == "/review"
    site.call("ChangeRole", person_id=person.id, role="ROLE_VIEWER")
    assert "cannot label" in site.jurybox("review", "--reviewer", "Eddie", "--no-browser").output


def test_it_says_when_there_is_nothing_to_open(team, opened):
    empty = team.jurybox("review", "--no-browser")
    assert (empty.status, "There are no runs" in empty.output) == (2, True)
    assert not (team.folder / "home").exists()
    team.run()
    unknown = team.jurybox("review", "nothing", "--no-browser")
    assert (unknown.status, "There is no run 'nothing'" in unknown.output) == (2, True)
