"""A rubric that is judged claim by claim."""

import json

import pytest

from tests.support.claim_judges import claim_judge, claims_in
from tests.support.team import cases, fill_sheet, labelled

ANSWER = "Hello 😀! You get 25 days. A BAD <b>rule</b> applies."


@pytest.fixture(autouse=True)
def by_claims(team, stand_in):
    team.rubric["mode"] = "claims"
    stand_in.models |= dict.fromkeys("abc", claim_judge)


def test_each_judge_rules_on_all_claims_in_one_call_and_only_real_evidence_is_kept(team, stand_in):
    team.write("cases.jsonl", cases(1, context=["In short: you get 25  days."]))
    stand_in.models["bot"] = lambda call: ANSWER
    result = team.run()
    item, calls = result.item("1"), [call for call in stand_in.judge_calls() if ANSWER in call.prompt]
    assert (item["label"], sorted(call.model for call in calls)) == ("fail", ["a", "b", "c"])
    assert calls[0].body["response_format"]["json_schema"]["name"] == "claims"
    assert [(ANSWER[claim["start"] : claim["end"]], claim["rulings"]["a"]) for claim in item["claims"]] == [
        ("Hello 😀!", {"verdict": "not_checkable", "evidence_not_found": True}),
        ("You get 25 days.", {"verdict": "supported", "evidence": "You get 25 days."}),
        ("A BAD <b>rule</b> applies.", {"verdict": "unsupported", "evidence_not_found": True}),
    ]
    stand_in.calls.clear()
    assert (team.run().item("1")["claims"], stand_in.judge_calls()) == (item["claims"], [])


def test_a_reply_has_more_room_the_more_claims_there_are(team, stand_in):
    team.write("cases.jsonl", cases(1))
    stand_in.models["bot"] = lambda call: "It is so. " * 500
    assert team.run().item("1")["label"] == "pass"
    room = {len(claims_in(call)): call.body["max_tokens"] for call in stand_in.judge_calls()}
    assert 1024 < room[1] < 4000 < room[60] <= 4096


def test_three_claims_with_one_verdict_are_asked_again_and_then_unscored(team, stand_in):
    team.write("cases.jsonl", cases(1))
    team.rubric["judges"] = ["a"]
    stand_in.models["bot"] = lambda call: ANSWER
    stand_in.models["a"] = lambda call: json.dumps(
        {"claims": json.loads(claim_judge(call))["claims"][: 1 if ANSWER in call.prompt else None]}
    )
    result = team.run()
    assert (result.status, result.item("1")["status"]) == (3, "unscored")
    assert "one to one" in result.item("1")["unscored"]["a"]["message"]
    assert sum(ANSWER in call.prompt for call in stand_in.judge_calls()) > 1


def test_no_checkable_claim_is_neither_a_pass_nor_a_fail_nor_undecided(team, stand_in):
    team.rubric["veto"] = True
    answers = ["Hello!"] * 9 + ["---"] + ["It is so."] * 8 + ["It is BAD."] * 2
    stand_in.models["bot"] = lambda call: answers[int(call.last_message.split()[1]) - 1]
    result = team.run()
    counts, overall = result.rubric["counts"], result.report["overall"]
    assert [counts[name] for name in ("passed", "failed", "not_applicable", "undecided")] == [8, 2, 10, 0]
    assert (result.status, overall["failed"], overall["vetoed"], overall["undecided"]) == (0, 2, 2, 0)
    assert result.rubric["pass_rate"]["value"] == result.rubric["raw_jury_rate"] == 0.8
    assert result.item("1")["label"] == result.item("10")["label"] == "not_applicable"
    assert "Not applicable" in result.output


def test_reviewers_can_say_not_applicable(team, stand_in):
    del team.suite["calibration"]
    stand_in.models["bot"] = lambda call: "Hello!" if call.last_message.endswith("1") else call.last_message
    sheet = team.run().out / "to-label.csv"
    truth = {"Hello!": "Not_Applicable"}
    rows = fill_sheet(
        sheet, lambda row: truth.get(row["response"], "fail" if "BAD" in row["response"] else "pass")
    )
    assert rows[0]["options"] == "pass / fail / not_applicable"
    team.jurybox("labels", "import", sheet)
    result = team.run()
    calibration = result.rubric["calibration"]
    assert [calibration[name] for name in ("passing", "failing", "not_applicable")] == [14, 4, 2]
    assert (result.rubric["pass_rate"]["value"], result.judges["a"]["macro_f1"]) == (14 / 18, 1)


def test_a_heuristic_still_votes_pass_or_fail(team):
    team.suite["judges"] = {"long": {"heuristic": "length", "threshold": 18}}
    team.rubric["judges"] = ["long"]
    team.write("labelled.jsonl", labelled())
    confusion = {row["human"]: row["votes"] for row in team.run().judges["long"]["confusion"]}
    assert confusion == {"pass": [0, 14, 0], "fail": [6, 0, 0], "not_applicable": [0, 0, 0]}
