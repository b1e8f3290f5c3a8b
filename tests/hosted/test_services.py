"""Services as separate processes, on real NATS and PostgreSQL."""

import asyncio
import json
import signal
from pathlib import Path

import nats as nats_client
import psycopg

from jurybox_proto.bus_pb2 import Ready
from tests.support.pairs import PROBE_CALLS
from tests.support.servers import SHORT_LEASE_SECONDS
from tests.support.stand_in import error, fair_judge, vote
from tests.support.team import cases, fill_sheet
from tests.support.waiting import Gate, wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "hr-bot" / "suite.yaml"
EVERY_SERVICE = (
    "gateway",
    "generator",
    "collector",
    "annotation",
    "judge-runner",
    "judge-runner",
    "aggregator",
)
OTHERS = "gateway generator collector annotation aggregator"


def with_labels(team):
    """The whole first journey: a run that waits, its sheet, and the run that finishes."""
    waiting = team.run()
    fill_sheet(waiting.out / "to-label.csv")
    assert team.jurybox("labels", "import", waiting.out / "to-label.csv").status == 0
    return team.run()


def test_one_suite_gives_the_same_report_embedded_and_as_separate_processes(team, stand_in, hosted):
    def careless(call):
        number = int(call.section("input").split()[1])
        return error(400) if number % 31 == 0 else vote("pass") if number % 3 == 0 else fair_judge(call)

    def outcome():
        results = with_labels(team), team.reporting("run", EXAMPLE)
        assert [result.status for result in results] == [0, 0]
        return [(each.findings(), [item | {"latency_ms": 0} for item in each.items]) for each in results]

    stand_in.models["c"] = careless
    del team.suite["calibration"]
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["question 17"]}]
    team.write("cases.jsonl", cases(160, bad_every=4))
    embedded, calls = outcome(), len(stand_in.calls)
    hosted.serve(*EVERY_SERVICE)
    team.environment |= hosted.client_settings
    assert outcome() == embedded
    assert len(stand_in.calls) == 2 * calls


def test_a_judge_that_outlasts_the_ack_wait_is_paid_once(team, stand_in, hosted):
    async def slow(call):
        await asyncio.sleep(1.5 * SHORT_LEASE_SECONDS if call.section("input") == "question 1" else 0)
        return fair_judge(call)

    stand_in.models["a"] = slow
    hosted.settings["JURYBOX_LEASE_SECONDS"] = str(SHORT_LEASE_SECONDS)
    hosted.serve(OTHERS, "judge-runner", "judge-runner")
    team.environment |= hosted.client_settings
    assert team.run().status == 0
    assert len(stand_in.calls_to("a")) == 40 + PROBE_CALLS


async def test_messages_carry_ids_and_one_trace_and_no_secret_is_kept(team, stand_in, hosted, nats):
    messages = []

    async def overhear(message):
        messages.append(message)

    listener = await nats_client.connect(nats.url)
    await listener.subscribe("jurybox.>", cb=overhear)
    credentials = {"BOT_KEY": {"env": "OPERATORS_VARIABLE", "url": f"{stand_in.url}/v1"}}
    hosted.settings |= {"JURYBOX_CREDENTIALS": json.dumps(credentials), "OPERATORS_VARIABLE": "canary-123"}
    await asyncio.to_thread(hosted.serve, "")
    team.environment |= hosted.client_settings
    team.suite["models"]["bot"]["api_key_env"] = "BOT_KEY"
    team.write("cases.jsonl", cases(2))
    stand_in.models["bot"] = lambda call: f"{call.headers['Authorization']} {'long ' * 400_000}"
    command = team.start("run", team.save_suite(), "--out", team.folder / "out")
    output, _ = await asyncio.to_thread(command.communicate)
    await listener.drain()

    assert command.returncode == 0, output
    assert stand_in.calls[0].headers["Authorization"] == "Bearer canary-123"
    assert {message.subject.rpartition(".")[2] for message in messages} == {
        "advance",
        "collect",
        "annotate",
        "judge",
        "aggregate",
    }
    assert max(len(message.data) for message in messages) < 200
    assert (
        len(
            {
                Ready.FromString(message.data).trace_context["traceparent"].split("-")[1]
                for message in messages
            }
        )
        == 1
    )
    assert (
        b"canary-123"
        not in everything_stored(hosted)
        + hosted.log.encode()
        + (team.folder / "out/items.jsonl").read_bytes()
    )


def everything_stored(hosted):
    with psycopg.connect(hosted.settings["JURYBOX_DATABASE_URL"]) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        return repr([connection.execute(f"SELECT * FROM {table}").fetchall() for (table,) in tables]).encode()


def test_a_large_run_keeps_a_bounded_window_and_can_be_cancelled_and_resumed(team, stand_in, hosted):
    release = Gate()

    async def held(call):
        await release.opened()
        return call.last_message

    def open_tasks():
        with psycopg.connect(hosted.settings["JURYBOX_DATABASE_URL"]) as connection:
            return connection.execute("SELECT count(*), count(*) FILTER (WHERE stopped) FROM work").fetchone()

    stand_in.models["bot"] = held
    team.suite |= {"rubrics": [], "calibration": None, "checks": [{"kind": "length", "max": 99}]}
    team.write("cases.jsonl", cases(1000))
    hosted.serve("")
    team.environment |= hosted.client_settings
    command = team.start("run", team.save_suite(), "--out", team.folder / "out")
    wait_until(lambda: stand_in.calls)
    assert open_tasks()[0] == 16
    run, *_, state = team.jurybox("runs").output.splitlines()[1].split(maxsplit=7)
    assert state.startswith("running (collecting")
    assert team.jurybox("cancel", run).status == 0
    wait_until(lambda: open_tasks()[1])
    release.open()
    assert "The run is cancelled" in command.communicate()[0]
    assert (command.returncode, team.jurybox("watch", run).status) == (3, 3)
    assert (team.run().status, len(stand_in.calls)) == (0, 1000)


def test_a_command_can_use_nats_and_postgresql_with_no_server(team, hosted):
    team.environment |= {name: hosted.settings[name] for name in ("JURYBOX_NATS_URL", "JURYBOX_DATABASE_URL")}
    assert team.run().status == 0
    assert team.stored_bytes() == b""


def test_a_small_run_finishes_while_a_large_one_keeps_the_same_endpoint_busy(team, stand_in, hosted):
    async def slow(call):
        await asyncio.sleep(0.25)
        return call.last_message

    stand_in.models["bot"] = slow
    team.suite |= {"rubrics": [], "calibration": None, "checks": [{"kind": "length", "max": 99}]}
    team.suite["models"]["bot"]["concurrency"] = 2
    team.write("cases.jsonl", cases(3000))
    hosted.serve("")
    team.environment |= hosted.client_settings
    large = team.start("run", team.save_suite(), "--out", team.folder / "large")
    wait_until(lambda: stand_in.calls)
    team.write("cases.jsonl", cases(3))
    assert team.run().status == 0
    assert len(stand_in.calls) < 400
    large.terminate()
    assert "The run goes on at the server" in large.communicate()[0]


def test_a_collector_that_stalls_and_wakes_cannot_change_a_finished_run(team, stand_in, hosted):
    async def stale_the_first_time(call):
        first = len(stand_in.calls) == 1
        await asyncio.sleep(first)
        return "STALE" if first else "Fine."

    stand_in.models["bot"] = stale_the_first_time
    team.suite |= {
        "rubrics": [],
        "calibration": None,
        "checks": [{"kind": "forbidden_text", "patterns": ["STALE"]}],
    }
    team.write("cases.jsonl", cases(1))
    hosted.settings["JURYBOX_LEASE_SECONDS"] = str(SHORT_LEASE_SECONDS)
    _, stalling = hosted.serve("gateway generator annotation judge-runner aggregator", "collector")
    team.environment |= hosted.client_settings
    command = team.start("run", team.save_suite(), "--out", team.folder / "out")
    wait_until(lambda: stand_in.calls)
    stalling.send_signal(signal.SIGSTOP)
    try:
        hosted.serve("collector")
        command.communicate()
    finally:
        stalling.send_signal(signal.SIGCONT)
    stalling.terminate()
    stalling.wait()
    item = team.reporting("report").item("1")
    assert (item["response"], "failed_checks" in item) == ("Fine.", False)
