"""A stateful target's sessions: carried along, never shared, and never sent a turn twice."""

import asyncio
import signal

import pytest
from aiohttp import web

from tests.conversations.parties import Remembering, scripted
from tests.support.stand_in import Stream, error
from tests.support.waiting import wait_until

WHOLE = "a: one + a: two + a: three in [secret]"


@pytest.fixture(autouse=True)
def only_a_check(team, monkeypatch):
    monkeypatch.setattr("jurybox_runtime.calls.turn.BACKOFF_SECONDS", (0.01,) * 3)
    team.suite |= {"rubrics": [], "calibration": None}
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["BAD"], "veto": True}]
    team.write("cases.jsonl", [scripted("a")])


@pytest.mark.parametrize("carrier", ["path", "header", "ours", "cookie"])
def test_each_conversation_has_a_session_of_its_own_which_is_stored_nowhere(team, carrier):
    target = Remembering(team, carrier)
    team.write("cases.jsonl", [scripted("a"), scripted("b"), scripted("a") | {"id": "repeat"}])
    result = team.run()
    assert sorted(target.heard.values()) == [[f"{n}: one", f"{n}: two", f"{n}: three"] for n in "aab"]
    assert result.item("a")["response"] == result.item("repeat")["response"] == WHOLE
    kept = team.stored_bytes() + result.output.encode() + b"".join(map(_bytes, result.out.iterdir()))
    assert not any(session[:36].encode() in kept for session in target.heard)


def _bytes(path):
    return path.read_bytes()


@pytest.mark.parametrize("fault", ["500", "429", "unreadable", "cut", "timeout"])
def test_a_failed_turn_starts_the_conversation_again_in_a_new_session(team, fault):
    target = Remembering(team, "cookie", timeout_seconds=4 if fault == "timeout" else 60)
    faults = {
        "500": lambda: error(500),
        "429": lambda: error(429, headers={"Retry-After": "0.01"}),
        "unreadable": lambda: web.Response(text="<p>", content_type="text/html"),
        "cut": lambda: Stream("data: {}", cut=True),
        "timeout": lambda: asyncio.sleep(60, {}),
    }
    target.trouble = lambda message: (
        faults[fault]() if (message, len(target.heard)) == ("a: two", 1) else None
    )
    assert team.run().item("a")["response"] == WHOLE
    assert list(map(len, target.heard.values())) == [2, 3]


def test_a_turn_that_always_fails_leaves_the_case_unscored_and_is_named(team):
    target = Remembering(team, "path")
    target.trouble = lambda message: error(500, f"Lost {[*target.heard][-1]}") if "two" in message else None
    item = team.run().item("a")
    assert (item["status"], item["error"]["message"]) == ("unscored", "Turn 2: HTTP 500: Lost [secret]")
    assert target.repeats_nothing()
    assert not any(session[:36].encode() in team.stored_bytes() for session in target.heard)


def test_a_veto_is_not_lost_when_a_later_turn_fails(team):
    target = Remembering(team, "ours")
    target.trouble = lambda message: error(400) if "three" in message else None
    team.write("cases.jsonl", [scripted("a", "one", "BAD", "three", expected={"last": "three"})])
    team.suite["checks"].append({"kind": "expected_fields"})
    ((check, reason),) = team.run().item("a")["failed_checks"].items()
    assert (check, reason[:8]) == ("forbidden_text", "Turn 2: ")


@pytest.mark.parametrize(("ending", "turns"), [(signal.SIGKILL, [2, 3]), (signal.SIGTERM, [3])])
def test_a_conversation_starts_again_after_a_kill_and_is_played_to_its_end_after_sigterm(team, ending, turns):
    target = Remembering(team, "ours")
    target.trouble = lambda message: asyncio.sleep(1, {"text": "Late."}) if "two" in message else None
    with team.start("run", team.save_suite(), "--out", team.folder / "first") as process:
        wait_until(lambda: any(len(messages) == 2 for messages in list(target.heard.values())))
        process.send_signal(ending)
        process.communicate()
    target.trouble = lambda message: None
    result = team.run()
    assert "Resuming" in result.output
    assert result.item("a")["response"] == WHOLE
    assert list(map(len, target.heard.values())) == turns


def test_a_target_that_could_not_follow_a_conversation_pauses_the_run(team):
    Remembering(team, "cookie").trouble = lambda message: {"text": "No cookie."}
    result = team.run()
    assert (result.status, len(team.stand_in.calls)) == (3, 1)
    assert "cannot follow a conversation" in " ".join(result.output.split())


def test_a_history_that_the_request_would_drop_is_refused(team):
    Remembering(team, "ours")
    team.write("cases.jsonl", [{"input": "And now?", "history": [{"role": "user", "content": "Before."}]}])
    result = team.run()
    assert (result.status, team.stand_in.calls) == (2, [])
    assert "{{history}}" in result.output
