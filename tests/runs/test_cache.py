"""Which calls are spared, and which never are."""

import time

from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import completion, fair_judge, vote
from tests.support.team import cases


def test_a_second_run_asks_the_target_again_and_judges_only_what_changed(team, stand_in):
    team.run()
    stand_in.calls.clear()
    stand_in.models["bot"] = lambda call: f"On {call.last_message}".replace("question 13", "something new")
    second = team.run()
    assert "Resuming" not in second.output
    assert len(stand_in.calls_to("bot")) == 20
    assert [call.section("response") for call in stand_in.judge_calls()] == ["On something new"] * 3
    assert second.report["cost"]["spends"][1]["cached"] == 39 + PROBE_CALLS


def test_judges_that_differ_only_in_base_url_share_nothing(team, stand_in):
    team.rubric["judges"] = ["a"]
    team.run()
    team.suite["models"]["b"] = team.model("a") | {"base_url": f"{stand_in.url}/other"}
    team.rubric["judges"] = ["a", "b"]
    stand_in.routes["/other/chat/completions"] = lambda call: vote("pass")
    judges = team.run().judges
    assert (judges["a"]["eligible"], judges["b"]["eligible"]) == (True, False)


def test_five_repeats_of_one_case_share_no_response_and_no_vote(team, stand_in):
    team.rubric["judges"] = ["a"]
    team.write("cases.jsonl", cases(1))
    team.run()
    stand_in.calls.clear()
    team.write("cases.jsonl", [cases(1)[0] | {"id": str(number)} for number in range(5)])
    team.run()
    assert (len(stand_in.calls_to("bot")), len(stand_in.calls_to("a"))) == (5, 4)


def test_a_changed_setting_is_a_new_judge_that_is_tested_again(team, stand_in):
    before = team.run()
    stand_in.calls.clear()
    team.suite["models"]["a"]["temperature"] = 0.7
    after = team.run()
    assert [call.model for call in stand_in.judge_calls()] == ["a"] * (40 + PROBE_CALLS)
    assert after.judges["a"]["version"] != before.judges["a"]["version"]
    assert after.judges["b"]["version"] == before.judges["b"]["version"]


def test_another_model_behind_the_same_name_is_tested_again(team, stand_in):
    team.run()
    stand_in.models["a"] = lambda call: completion(vote("pass"), model="swapped")
    team.write("cases.jsonl", cases(25))
    result = team.run()
    assert (result.status, result.judges["a"]["served_model"], result.judges["a"]["eligible"]) == (
        0,
        "swapped",
        False,
    )
    assert {item["votes"]["a"] for item in result.items} == {None}
    assert result.item("25")["label"] == "fail"
    assert "tested again" in result.output


def test_a_provider_that_alternates_between_two_models_is_not_tested_for_ever(team, stand_in):
    stand_in.models["a"] = lambda call: completion(
        fair_judge(call), model=f"snapshot-{len(stand_in.calls_to('a')) % 2}"
    )
    assert team.run().judges["a"]["served_model"] == "snapshot-0, snapshot-1"
    stand_in.calls.clear()
    assert (team.run().status, stand_in.judge_calls()) == (0, [])


def test_votes_expire_with_a_test_that_is_thirty_days_old(team, stand_in, monkeypatch):
    now = time.time
    team.run()
    for days, calls in (29, 0), (31, 3 * (40 + PROBE_CALLS)):
        stand_in.calls.clear()
        monkeypatch.setattr(time, "time", lambda days=days: now() + days * 86400)
        assert team.run().status == 0
        assert len(stand_in.judge_calls()) == calls


def test_when_every_judges_model_changes_at_once_none_keeps_its_seat_untested(team, stand_in):
    team.run()
    stand_in.models |= dict.fromkeys("abc", lambda call: completion(vote("pass"), model="swapped"))
    team.write("cases.jsonl", cases(30))
    result = team.run()
    assert {(judge["served_model"], judge["eligible"]) for judge in result.judges.values()} == {
        ("swapped", False)
    }
    assert (result.status, result.item("25")["label"]) == (3, None)
