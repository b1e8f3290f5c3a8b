"""Runs that stop before they finish."""

import asyncio
import signal
from collections import Counter

import pytest

from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import echo_bot, fair_judge, truth_of
from tests.support.team import cases
from tests.support.waiting import wait_until

CONCURRENCY = 4


@pytest.fixture
def slow_team(team, stand_in):
    async def slow(call):
        await asyncio.sleep(0.01)
        return (echo_bot if call.model == "bot" else fair_judge)(call)

    stand_in.models |= dict.fromkeys(["bot", "a", "b", "c"], slow)
    for model in team.suite["models"].values():
        model["concurrency"] = CONCURRENCY
    team.write("cases.jsonl", cases(100))
    return team


def paid_twice(calls):
    return sum(count - 1 for count in Counter((call.model, call.prompt) for call in calls).values())


def interrupt(team, stand_in, after_calls, how):
    process = team.start("run", team.save_suite(), "--out", team.folder / "interrupted")
    wait_until(lambda: len(stand_in.calls) >= after_calls)
    process.send_signal(how)
    return process.communicate()[0], process.returncode


@pytest.mark.parametrize("after_calls", [80, 280])
def test_after_kill_9_the_same_command_gives_the_same_labels_and_repeats_only_calls_in_flight(
    slow_team, stand_in, after_calls
):
    assert interrupt(slow_team, stand_in, after_calls, signal.SIGKILL)[1] == -signal.SIGKILL
    resumed = slow_team.run()
    assert resumed.status == 0
    assert "Resuming run" in resumed.output
    assert resumed.labels == {(case["id"], "quality"): truth_of(case["input"]) for case in cases(100)}
    assert all(paid_twice(stand_in.calls_to(model)) <= CONCURRENCY for model in slow_team.suite["models"])
    slow_team.environment["JURYBOX_HOME"] += "-undisturbed"
    assert resumed.findings() == slow_team.run().findings()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_polite_interruption_repeats_no_call(slow_team, stand_in, how):
    output, status = interrupt(slow_team, stand_in, 280, how)
    assert status == 130
    assert "To resume, repeat this command" in output
    assert (slow_team.run().status, paid_twice(stand_in.calls)) == (0, 0)


def test_a_second_command_waits_for_the_first_instead_of_taking_over(slow_team, stand_in):
    first = slow_team.start("run", slow_team.save_suite(), "--out", slow_team.folder / "first")
    wait_until(lambda: stand_in.calls)
    second = slow_team.run()
    first.communicate()
    assert (first.returncode, second.status) == (0, 0)
    assert "Another command is running this suite" in second.output
    assert len(stand_in.judge_calls()) == 3 * (120 + PROBE_CALLS)


def change_commit(team):
    team.suite["targets"]["current"]["commit"] = "abc123"


@pytest.mark.parametrize(
    ("change", "options", "resumes"),
    [
        (lambda team: team.rubric.update(criteria="It is better."), [], True),
        (lambda team: team.suite["models"]["bot"].update(concurrency=2), [], True),
        (lambda team: team.suite["models"]["bot"].update(temperature=1), [], False),
        (lambda team: team.suite["targets"]["current"].update(system="Be brief."), [], False),
        (lambda team: team.write("cases.jsonl", cases(20, bad_every=7)), [], False),
        (change_commit, [], False),
        (lambda team: None, ["--commit", "abc123"], False),
        (lambda team: None, ["--fresh"], False),
    ],
)
@pytest.mark.usefixtures("one_judge")
def test_responses_are_kept_while_the_target_cases_and_commit_are_unchanged(
    team, stand_in, change, options, resumes
):
    del team.suite["calibration"]
    team.run()
    change(team)
    assert ("Resuming" in team.run(*options).output) == resumes
    assert len(stand_in.calls_to("bot")) == (20 if resumes else 40)


def test_checks_that_change_are_run_again_on_the_kept_responses(team, stand_in):
    del team.suite["calibration"]
    for patterns, stopped in (["BAD"], 4), (["question 13"], 1), (None, 0):
        team.suite["checks"] = [{"kind": "forbidden_text", "patterns": patterns}] if patterns else []
        assert team.run().report["overall"]["stopped"] == stopped
    assert len(stand_in.calls_to("bot")) == 20
