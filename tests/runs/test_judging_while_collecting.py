"""Judges that stored labels have already tested score responses while the rest are still being collected."""

import asyncio
from collections import Counter

import pytest

from tests.support.stand_in import completion, echo_bot, error, fair_judge, truth_of, vote
from tests.support.team import cases, labelled
from tests.support.waiting import PATIENCE_SECONDS

CASES = 120


def repeats(stand_in):
    counts = Counter((call.model, call.prompt) for call in stand_in.calls)
    return sum(counts.values()) - len(counts)


@pytest.fixture
def held_back(team, stand_in):
    """The last case is answered only once a judge has scored another, which takes the overlap."""

    scoring = asyncio.Event()

    async def bot(call):
        if call.last_message.startswith(f"question {CASES}"):
            await scoring.wait()
        return echo_bot(call)

    def judge(call):
        if call.section("input").startswith("question 30"):
            scoring.set()
        return fair_judge(call)

    stand_in.models |= {"bot": bot, "a": judge}
    team.suite["models"]["bot"]["timeout_seconds"] = PATIENCE_SECONDS
    team.write("cases.jsonl", cases(CASES))
    return team


@pytest.mark.parametrize("options", [(), ("--lean",)])
def test_the_report_is_that_of_a_run_that_collects_first(held_back, stand_in, monkeypatch, options):
    own = [row | {"response": f"On {row['input']}", "rubric": "quality"} for row in cases(8, bad_every=5)]
    own = [row | {"human": {"r1": truth_of(row["response"])}} for row in own]
    held_back.write("labelled.jsonl", labelled() + own)
    stand_in.models["c"] = lambda call: vote("pass")
    overlapped = held_back.run(*options)
    assert (overlapped.status, repeats(stand_in)) == (0, 0)
    paid = len(stand_in.calls)

    stand_in.models["bot"] = echo_bot
    held_back.environment["JURYBOX_HOME"] += "-2"
    monkeypatch.setattr("jurybox_aggregator.stages._gains_by_starting_early", lambda revision: False)
    in_turn = held_back.run(*options)
    assert overlapped.findings() == in_turn.findings()
    assert [(item["label"], item["votes"]) for item in overlapped.items] == [
        (item["label"], item["votes"]) for item in in_turn.items
    ]
    assert len(stand_in.calls) == 2 * paid


def test_a_slow_response_holds_up_the_scoring_of_no_later_batch(team, stand_in):
    scoring_the_last = asyncio.Event()

    async def bot(call):
        if call.last_message.split()[1] == "1":
            await scoring_the_last.wait()
        return echo_bot(call)

    def judge(call):
        if call.section("input").startswith(f"question {CASES}"):
            scoring_the_last.set()
        return fair_judge(call)

    stand_in.models |= {"bot": bot, "a": judge}
    team.suite["models"]["bot"]["timeout_seconds"] = PATIENCE_SECONDS
    team.write("cases.jsonl", cases(CASES))
    result = team.run()
    assert (result.status, repeats(stand_in), result.report["overall"]["passed"]) == (0, 0, 96)


def test_a_judge_whose_model_changes_is_tested_again_and_no_response_is_lost_or_paid_twice(team, stand_in):
    changed = asyncio.Event()

    async def bot(call):
        if (number := int(call.last_message.split()[1])) > 50 and number % 25 == 0:
            await changed.wait()
        await asyncio.sleep(0.02)
        return echo_bot(call)

    def judge(call):
        if call.section("input").startswith("question"):
            changed.set()
        return completion(fair_judge(call), model="new" if changed.is_set() else "old")

    stand_in.models |= {"bot": bot, "a": judge}
    team.rubric["judges"] = ["a"]
    team.write("cases.jsonl", cases(400))
    result = team.run()
    assert (result.status, result.judges["a"]["served_model"]) == (0, "new")
    assert (result.report["overall"]["passed"], len(stand_in.calls_to("bot"))) == (320, 400)


@pytest.mark.usefixtures("one_judge")
def test_a_judges_wrong_key_stops_the_collecting_and_the_run_resumes(team, stand_in):
    async def slow(call):
        await asyncio.sleep(0.2)
        return echo_bot(call)

    stand_in.models |= {"bot": slow, "a": lambda call: error(401)}
    team.write("cases.jsonl", cases(800))
    assert team.run().report["state"] == "paused"
    assert len(stand_in.calls_to("bot")) < 800
    stand_in.models = {"bot": echo_bot}
    assert (team.run().status, len(stand_in.calls_to("bot"))) == (0, 800)
