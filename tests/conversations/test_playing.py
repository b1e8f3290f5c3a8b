"""Scenarios, the simulated user, and what judges and checks see of a conversation."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.records import read_records, write_records
from jurybox.records.conversations import turns_of
from jurybox_core.scale import CLAIM_SCALE, Scale
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.judges.each_turn import vote_of_turns
from tests.conversations.parties import scripted, talkative_user
from tests.support.stand_in import error, truth_of, vote
from tests.support.team import fill_sheet
from tests.support.writer import asked_for, question, slots, writer

SCENARIO = {"persona": "Newcomer", "goal": "Learn the leave rules.", "max_turns": 5}
CALL = {"name": "look_up", "arguments": "{}", "result": "Found it."}
HISTORY = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Yes?", "tool_calls": [CALL]}]


@pytest.fixture(autouse=True)
def with_a_user(team):
    team.suite["models"]["user"] = team.model("user")
    team.suite |= {"simulated_user": "user", "personas": [{"name": "Newcomer", "style": "Shy."}]}
    team.rubric["judges"] = ["a"]
    team.stand_in.models["user"] = talkative_user
    team.write("cases.jsonl", [{"id": "s", "input": "Hello", "scenario": SCENARIO, "reference": "Hidden."}])
    team.suite["application"] = {"purpose": "Answers staff", "locales": ["en"]}


def said(call):
    return [message["content"] for message in call.body["messages"]]


def test_the_user_talks_until_done_and_knows_only_its_part(team):
    result = team.run()
    assert said(team.stand_in.calls_to("bot")[-1]) == [
        *("Hello", "On Hello", "follow-up 1", "On follow-up 1", "follow-up 2")
    ]
    last = team.stand_in.calls_to("user")[-1]
    assert all(part in said(last)[0] for part in ("Newcomer. Shy.", "Learn the leave rules.", "English"))
    assert last.section("application").startswith("On Hello")
    assert not any(secret in last.prompt for secret in ("Hidden.", team.rubric["criteria"]))
    spent = {each["role"]: each["calls"] for each in result.report["cost"]["spends"]}
    assert (int(spent["simulated user"]), int(spent["target"]), result.item("s")["label"]) == (3, 3, "pass")


def test_the_turn_limit_ends_a_conversation_without_another_call(team):
    team.write("cases.jsonl", [{"input": "Hello", "scenario": SCENARIO | {"max_turns": 2}}])
    team.run()
    assert [len(team.stand_in.calls_to(model)) for model in ("bot", "user")] == [2, 1]


def test_the_users_failure_is_not_the_targets(team):
    team.stand_in.models["user"] = lambda call: error(400, "Too long.")
    item = team.run().item("s")
    assert (item["status"], item["label"]) == ("unscored", None)
    assert item["error"]["message"].startswith("The simulated user (user), not the target, failed at turn 2")


def test_the_users_calls_count_towards_the_cap(team):
    for name, model in team.suite["models"].items():
        model["price"] = {"input": 10_000 * (name == "user"), "output": 0}
    team.suite["max_spend"] = 0.5
    assert (team.run().status, len(team.stand_in.calls_to("user"))) == (3, 1)


@pytest.mark.parametrize(
    ("scope", "label", "calls"), [("response", "pass", 1), ("turn", "fail", 3), ("conversation", "fail", 1)]
)
def test_a_rubrics_scope_says_what_is_judged(team, scope, label, calls):
    def judge(call):
        whole = "Judge the whole conversation" in said(call)[0]
        return vote(truth_of(call.last_message if whole else call.section("response")))

    team.stand_in.models["a"] = judge
    team.rubric["scope"] = scope
    team.write("cases.jsonl", [scripted("s", "one", "BAD", "three")])
    result = team.run()
    asked = [call for call in team.stand_in.calls_to("a") if "s: one" in call.last_message]
    assert (result.item("s")["label"], len(asked), result.rubric["counts"]["cases"]) == (label, calls, 1)
    assert sum("s: three" in call.last_message for call in asked) == 1
    assert result.item("s")["reasons"]["a"].startswith("Turn 2: ") == (scope == "turn")


@pytest.mark.parametrize(
    ("labels", "scale", "expected"),
    [
        (["pass", None], Scale(), ""),
        ([None, "fail"], Scale(), "fail"),
        (["not_applicable", "pass"], CLAIM_SCALE, "pass"),
        (["good", "poor", "fair"], Scale(("good", "fair", "poor", "bad"), frozenset({"good"})), "poor"),
        (["poor", None], Scale(("good", "poor", "bad"), frozenset({"good"})), ""),
    ],
)
def test_a_conversation_takes_its_worst_turns_label_and_an_error_is_no_verdict(labels, scale, expected):
    assert vote_of_turns([Vote(label=label) for label in labels], scale).label == expected


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["user", "assistant", "system", "tool"]), max_size=8))
def test_a_turn_is_judged_with_all_that_came_before_it_and_nothing_later(roles):
    history = [{"role": role, "content": str(at), "passages": at} for at, role in enumerate(roles)]
    record = Record(history=history, context=[{"text": "A passage."}] * 9, reference="Last.", all_turns=True)
    *earlier, last = turns_of(record)
    assert (len(earlier), last) == (roles.count("assistant"), record)
    for turn in earlier:
        shown = [*(each.content for each in turn.history), *filter(None, [turn.input])]
        assert shown == list(map(str, range(int(turn.response))))
        assert (len(turn.context), turn.reference) == (int(turn.response), "")


def test_conversations_labelled_on_a_sheet_seat_a_judge_of_each_turn(team):
    team.rubric["scope"] = "turn"
    team.suite |= {"calibration": None, "sample_size": 12}
    team.write("cases.jsonl", [scripted(str(n), "BAD" if n % 2 else "one", "two") for n in range(14)])
    (sheet,) = team.run().out.glob("*.csv")
    rows = fill_sheet(sheet, lambda row: truth_of(row["history"]))
    assert rows[0]["criteria"].startswith("Label the worst of the application’s turns.")
    assert team.jurybox("labels", "import", sheet).status == 0
    result = team.run()
    assert (result.judges["a"]["macro_f1"], result.rubric["counts"]["failed"]) == (1, 7)
    assert len(team.stand_in.calls_to("bot")) == 28


def test_a_history_reaches_a_model_and_the_judges_but_is_not_held_against_the_target(team):
    team.rubric["scope"] = "turn"
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["Yes?"]}]
    team.write("cases.jsonl", [{"id": "h", "input": "And now?", "history": HISTORY}])
    assert team.run().item("h")["label"] == "pass"
    assert said(*team.stand_in.calls_to("bot")) == ["Hi.", "", "Found it.", "Yes?", "And now?"]
    (judged,) = [call for call in team.stand_in.calls_to("a") if "Hi." in call.last_message]
    assert judged.section("earlier-tool-call") == "look_up({})\nResult: Found it."


def test_a_recorded_conversation_answers_its_scenario_and_is_checked_in_every_turn(team):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["Yes?"]}]
    team.suite["targets"] = {"current": {"recorded": "log.jsonl"}}
    team.write("cases.jsonl", [{"id": "s", "input": "Hi.", "scenario": SCENARIO}])
    team.write("log.jsonl", [{"id": "s", "history": HISTORY, "input": "Bye.", "response": "Bye."}])
    assert team.run().item("s")["failed_checks"]["forbidden_text"].startswith("Turn 1: ")


def test_a_pair_of_played_conversations_is_compared_whole(team):
    team.suite["models"]["next"] = team.model("next")
    team.stand_in.models["next"] = lambda call: (
        "Sure." if "two" in call.last_message else f"On {call.last_message}"
    )
    team.stand_in.models["a"] = lambda call: vote("tie")
    team.suite["targets"]["next"] = {"model": "next"}
    team.suite |= {"release": {"baseline": "current", "candidate": "next"}, "calibration": None}
    team.rubric["mode"] = "pairwise"
    team.write("cases.jsonl", [scripted("s")])
    result = team.reporting("release", team.save_suite())
    (pair,) = [item for item in result.items if "response_a" in item]
    assert pair["status"] != "identical"
    assert "User: s: two\n\nApplication: Sure." in pair["response_b"]


@pytest.mark.parametrize(
    ("case", "advice"),
    [
        ({"scenario": {"persona": "Anyone"}}, "needs either a goal"),
        ({"scenario": SCENARIO | {"max_turns": 51}}, "1 to 50 turns"),
        ({"scenario": {"gaol": "Typed badly."}}, "'goal'"),
        ({"scenario": SCENARIO, "history": HISTORY}, "takes no history"),
    ],
)
def test_a_scenario_that_cannot_be_played_is_refused_before_any_call(team, case, advice):
    team.write("cases.jsonl", [{"input": "Hello", **case}])
    result = team.run()
    assert (result.status, team.stand_in.calls) == (2, [])
    assert advice in " ".join(result.output.split())


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_conversations_survive_every_kind_of_file(team, suffix):
    rows = [
        scripted("a", "one", "[two]\nlines", expected_calls=[CALL]),
        {"input": "Hello", "scenario": SCENARIO},
        {"input": "Bye.", "history": [HISTORY[1] | {"passages": 0}], "all_turns": True, "conversation": "7"},
        {"input": "Hello", "scenario": "A column of the team's own"},
    ]
    records = list(read_records(team.write("rows.jsonl", rows)))
    write_records(path := team.folder / f"again.{suffix}", records)
    again = list(read_records(path))
    for record in *records, *again:
        record.ClearField("place")
    assert again == records
    assert (records[1].scenario.max_turns, records[3].fields["scenario"]) == (5, rows[3]["scenario"])


def test_generated_scenarios_are_played(team):
    def scenarios(call):
        entry = {"goal": "You want two things.", "expected": ["Both."]}
        numbered = enumerate(slots(call), 1)
        return json.dumps({"cases": [entry | {"number": n, "input": question(call, s)} for n, s in numbered]})

    team.suite["models"]["writer"] = team.model("writer")
    team.stand_in.models["writer"] = lambda call: (scenarios if asked_for(call) == "scenarios" else writer)(
        call
    )
    team.suite |= {"generator": {"model": "writer"}, "cases": None}
    written = team.generate(2, "--scenarios", "--approve").cases
    expected = {"persona": "Newcomer. Shy.", "goal": "You want two things.", "max_turns": 6}
    assert [case["scenario"] for case in written] == [expected] * 2
    assert [item["response"] for item in team.run().items] == ["On follow-up 2"] * 2
