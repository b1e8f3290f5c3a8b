"""A server's start, its probes and its drain."""

import socket
from contextlib import contextmanager

import psycopg
import pytest

from jurybox_cli import operations_port
from jurybox_runtime.bus.jetstream import JetStreamBus
from jurybox_runtime.vitals import Vitals
from tests.observability.observers import get, operations_urls
from tests.support.servers import free_port, stop
from tests.support.team import cases
from tests.support.waiting import PATIENCE_SECONDS, Gate, wait_until


def probes(url):
    return [get(f"{url}/{name}")[0] for name in ("startupz", "readyz", "livez")]


@contextmanager
def refusing_connections(database_url):
    server, _, name = database_url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        yield
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_a_server_waits_for_nats_and_the_migration_and_outlives_outages(team, hosted, nats):
    nats.close()
    team.environment = hosted.settings | {
        "JURYBOX_MIGRATE": "false",
        "JURYBOX_METRICS_PORT": str(free_port()),
    }
    url = f"http://127.0.0.1:{team.environment['JURYBOX_METRICS_PORT']}"
    server = team.start("serve", "aggregator")
    try:
        assert any("Run `jurybox migrate`" in line for line in server.stdout)
        assert probes(url) == [503, 503, 200]
        assert team.jurybox("migrate").status == 0
        wait_until(lambda: 'jurybox_reachable{dependency="database"} 1' in get(f"{url}/metrics")[1])
        assert probes(url) == [503, 503, 200]
        nats.start()
        wait_until(lambda: probes(url) == [200, 200, 200])

        with refusing_connections(hosted.settings["JURYBOX_DATABASE_URL"]):
            assert probes(url) == [200, 503, 200]
            wait_until(lambda: "jurybox_queue_depth" not in get(f"{url}/metrics")[1])
        wait_until(lambda: "jurybox_queue_depth" in get(f"{url}/metrics")[1])
        nats.close()
        wait_until(lambda: get(f"{url}/readyz") == (503, "the bus is out of reach\n"))
        assert probes(url) == [200, 503, 200]
    finally:
        stop(server)
    assert server.returncode == 0


def test_a_server_that_is_still_waiting_stops_cleanly(team):
    team.environment["JURYBOX_DATABASE_URL"] = f"postgresql://user@127.0.0.1:{free_port()}/jurybox"
    server = team.start("serve")
    try:
        assert any("Waiting" in line for line in server.stdout)
    finally:
        stop(server)
    assert server.returncode == 0


def test_migrate_gives_up_on_a_database_that_never_comes(team):
    team.environment["JURYBOX_DATABASE_URL"] = f"postgresql://user:canary@127.0.0.1:{free_port()}/jurybox"
    team.environment["JURYBOX_MIGRATE_WAIT_SECONDS"] = "0.2"
    result = team.jurybox("migrate")
    assert (result.status, "JURYBOX_DATABASE_URL" in result.output, "canary" in result.output) == (
        3,
        True,
        False,
    )


def test_a_drain_saves_the_calls_that_end_in_time_and_hands_back_the_rest(team, stand_in, hosted):
    draining = Gate()

    async def bot(call):
        first_time = sum(each.last_message == call.last_message for each in stand_in.calls) == 1
        endless = first_time and call.last_message == "question 1"
        await (Gate() if endless else draining).opened()
        return "Fine."

    stand_in.models["bot"] = bot
    team.suite |= {"rubrics": [], "calibration": None, "checks": [{"kind": "length", "max": 99}]}
    # Only the drain's deadline may end the endless call, and not the call's own.
    team.suite["models"]["bot"] |= {"concurrency": 4, "timeout_seconds": 2 * PATIENCE_SECONDS}
    team.write("cases.jsonl", cases(10))
    hosted.settings |= {"JURYBOX_DRAIN_SECONDS": "6", "JURYBOX_DRAIN_DELAY_SECONDS": "6"}
    hosted.settings["JURYBOX_LOG_LEVEL"] = "info"
    others, collector = hosted.serve("gateway annotation aggregator", "collector")
    gateway_url, collector_url = operations_urls(hosted.log)
    team.environment |= hosted.client_settings
    command = team.start("run", team.save_suite(), "--out", team.folder / "out")
    wait_until(lambda: len(stand_in.calls) == 4)

    collector.terminate()
    wait_until(lambda: get(f"{collector_url}/readyz") == (503, "draining\n"))
    assert get(f"{collector_url}/livez")[0] == 200
    wait_until(lambda: "Stopping, with 1 collect" in hosted.log)
    draining.open()
    assert (collector.wait(PATIENCE_SECONDS), len(stand_in.calls)) == (0, 4)
    wait_until(lambda: 'jurybox_queue_depth{topic="collect"} 1' in get(f"{gateway_url}/metrics")[1])
    hosted.serve("collector")
    output = command.communicate()[0]
    assert (command.returncode, len(stand_in.calls)) == (0, 10 + 1), output

    others.terminate()
    wait_until(lambda: get(f"{gateway_url}/readyz")[0] == 503)
    assert team.jurybox("runs").status == 0
    assert others.wait(PATIENCE_SECONDS) == 0


async def test_a_process_whose_bus_will_never_reconnect_is_not_live(nats):
    vitals = Vitals()
    vitals.bus = await JetStreamBus.connect(nats.url, "test", ack_seconds=1)
    assert not vitals.stuck
    await vitals.bus.close()
    assert vitals.stuck


def test_only_a_port_that_was_asked_for_must_be_free(team, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(operations_port, "METRICS_PORT", port)
        with operations_port.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] != port
        team.environment["JURYBOX_METRICS_PORT"] = str(port)
        result = team.jurybox("serve")
    assert (result.status, "Choose a free JURYBOX_METRICS_PORT" in result.output) == (2, True)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("JURYBOX_LOG_FORMAT", "xml", "must be text or json"),
        ("JURYBOX_MIGRATE", "never", "must be true or false"),
        ("JURYBOX_DRAIN_SECONDS", "nan", "must be a number of seconds"),
        ("JURYBOX_NATS_REPLICAS", "9", "must be 1, 2, 3, 4 or 5"),
    ],
)
def test_serve_names_a_wrong_setting(team, name, value, message):
    team.environment[name] = value
    result = team.jurybox("serve")
    assert (result.status, f"{name} {message}" in result.output) == (2, True)
