"""`jurybox tune`: what it learns from, what it reports, and what it may spend."""

import random

import pytest

from tests.support.stand_in import completion, error, fair_judge, vote
from tests.tuning.blind_spot import CURE, blind_judge, memoriser, numbers_in, rewrite, rows, tuner


def graded_on(stand_in):
    """The items that the judge first saw after the writer's last call."""
    last = stand_in.calls.index(stand_in.calls_to("writer")[-1])
    return numbers_in(stand_in.calls[last:]) - numbers_in(stand_in.calls[:last])


def test_a_learnable_blind_spot_shows_a_gain_and_nothing_is_adopted(tuning, team, stand_in):
    before = team.save_suite().read_text()
    result = team.jurybox("tune", team.folder / "suite.yaml", "--rubric", "quality", "--judge", "a")
    assert result.status == 0, result.output
    for words in "A gain: on", "to 1.00", "95% interval of +0.", CURE, "a-tuned:", "tuned_on: [k":
        assert words in result.output
    assert (team.folder / "suite.yaml").read_text() == before
    assert (len(stand_in.calls_to("writer")), stand_in.calls_to("bot")) == (1, [])


def test_every_turn_and_response_of_a_conversation_falls_on_one_side(tuning, team, stand_in):
    again = [
        row | {"input": row["input"].upper(), "response": row["response"] + " again"} for row in rows(40)
    ]
    later = [
        row | {"input": f"and then {n}", "history": [{"role": "user", "content": row["input"]}]}
        for n, row in enumerate(rows(40))
    ]
    team.write("labelled.jsonl", rows(40) + again + later)
    found = tuning.tune().tuning
    assert found["learning"]["labels"] + found["held_out"]["labels"] == 120
    assert len(graded_on(stand_in)) * 3 == found["held_out"]["labels"]


@pytest.mark.parametrize("seed", range(10))
def test_tuning_on_random_labels_reports_no_gain(tuning, team, stand_in, seed):
    coin = random.Random(seed)
    team.write("labelled.jsonl", [row | {"human": {"r1": coin.choice(["pass", "fail"])}} for row in rows(50)])

    def obedient(call):
        name = call.section("input").split()[-1]
        told = [label for label in ("pass", "fail") if f"{name}={label}" in call.prompt]
        return vote(told[0] if told else random.Random(call.prompt).choice(["pass", "fail"]))

    stand_in.models |= {"a": obedient, "writer": memoriser}
    result = tuning.tune()
    found = result.tuning
    assert max(each["macro_f1"] for each in found["rounds"]) > found["present_macro_f1"] + 0.25
    assert (result.status, found["verdict"]) == (0, "TUNING_VERDICT_NO_GAIN")
    assert found["grade"]["low"] < 0 < found["grade"]["high"]
    assert ("No gain" in result.output, "To adopt" in result.output) == (True, False)


def test_a_second_look_is_counted_and_new_labels_move_no_old_one(tuning, team, stand_in):
    first = tuning.tune().tuning
    team.write("labelled.jsonl", rows(110))
    stand_in.calls.clear()
    second = tuning.tune().tuning
    assert [each["grade"]["look"] for each in (first, second)] == [1, 2]
    assert second["grade"]["confidence"] == pytest.approx(1 - 0.05 / 3)
    for side in "learning", "held_out":
        assert set(first[side]["conversations"]) < set(second[side]["conversations"])
    assert numbers_in(stand_in.calls_to("a")) == set(range(91, 111))


def test_no_look_is_spent_when_no_rewrite_does_better(tuning, stand_in):
    stand_in.models["writer"] = lambda call: rewrite(f"Try harder {len(stand_in.calls)}.")
    found = tuning.tune("--rounds", 2).tuning
    assert (found["verdict"], len(found["rounds"]), "entry" in found) == ("TUNING_VERDICT_NO_GAIN", 2, False)
    assert len(numbers_in(stand_in.calls)) == found["learning"]["labels"]
    assert found["rounds"][0]["instructions"] in stand_in.calls_to("writer")[1].prompt


def test_a_judge_with_no_mistakes_costs_no_rewrite(tuning, team, stand_in):
    team.write("labelled.jsonl", [row for row in rows(200) if "RUDE" not in row["response"]])
    stand_in.models["a"] = fair_judge
    assert "no mistake to learn from" in tuning.tune().output
    assert stand_in.calls_to("writer") == []


@pytest.mark.parametrize("labels", [[], rows(12), [row | {"human": {"r1": "pass"}} for row in rows(60)]])
def test_too_few_labels_are_said_to_be_and_cost_nothing(tuning, team, stand_in, labels):
    team.write("labelled.jsonl", labels or [{"input": "unlabelled"}])
    result = tuning.tune()
    assert (result.status, "Too few labels" in result.output, stand_in.calls) == (3, True, [])


def test_unreadable_votes_of_the_present_prompt_are_no_gain(tuning, stand_in):
    def silent_when_graded(call):
        return "Hm." if stand_in.calls_to("writer") and CURE not in call.prompt else blind_judge(call)

    stand_in.models["a"] = silent_when_graded
    found = tuning.tune().tuning
    assert (found["verdict"], "entry" in found) == ("TUNING_VERDICT_TOO_FEW_LABELS", False)


def test_a_budget_too_small_for_one_round_spends_nothing(tuning, stand_in):
    result = tuning.tune("--max-calls", 50)
    assert (result.status, "take up to 181 calls" in result.output, stand_in.calls) == (3, True, [])
    assert "Resuming" in tuning.tune("--max-calls", 181).output
    assert len(stand_in.calls) == 181


def test_calls_that_are_asked_again_never_pass_the_budget(tuning, stand_in):
    stand_in.models["a"] = lambda call: blind_judge(call) if "Reply with only" in call.last_message else "Hm."
    result = tuning.tune("--max-calls", 200)
    assert (result.status, "has made its 200 calls" in result.output, len(stand_in.calls)) == (3, True, 200)


def test_the_cap_in_dollars_covers_judge_and_writer_and_a_resume_repeats_no_call(tuning, team, stand_in):
    for name in "a", "writer":
        team.suite["models"][name] |= {"price": {"input": 100, "output": 0}, "concurrency": 2}
    stand_in.models["writer"] = lambda call: completion(tuner(call), usage=(3000, 0))
    result = tuning.tune("--max-spend", 1)
    assert (result.status, "spending cap" in result.output) == (3, True)
    assert 1 <= 0.01 * len(stand_in.calls_to("a")) + 0.3 * len(stand_in.calls_to("writer")) <= 1.021
    result = tuning.tune("--max-spend", 5)
    assert ("Resuming" in result.output, result.tuning["grade"]["look"]) == (True, 1)
    assert len({call.prompt for call in stand_in.calls}) == len(stand_in.calls) == 181


def test_a_judge_that_refuses_its_key_pauses_the_tuning(tuning, stand_in):
    stand_in.models["a"] = lambda call: error(401)
    assert (tuning.tune().status, stand_in.calls_to("writer")) == (3, [])


def test_a_response_that_a_hard_check_stops_is_neither_learnt_from_nor_graded_on(tuning, team, stand_in):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["BAD"]}]
    tuning.tune()
    assert numbers_in(stand_in.calls) == {number for number in range(1, 91) if number % 10}


def test_a_judge_of_pairs_is_tuned_in_both_orders(tuning, team, stand_in):
    team.rubric["mode"] = "pairwise"
    sides = [("a", "b") if number % 2 else ("b", "a") for number in range(40)]
    pairs = [
        {"input": f"q{n}", f"response_{won}": "kind", f"response_{lost}": "RUDE", "human": {"r1": won}}
        for n, (won, lost) in enumerate(sides)
    ]
    team.write("labelled.jsonl", pairs)
    stand_in.models["a"] = lambda call: vote(
        "B" if CURE in call.prompt and "RUDE" in call.section("response-A") else "A"
    )
    grade = tuning.tune().tuning["grade"]
    assert (grade["present_macro_f1"], grade["tuned_macro_f1"], len(stand_in.calls)) == (0, 1, 161)


@pytest.mark.parametrize(
    ("judges", "options", "words"),
    [
        (["a", "b"], [], "several judges. Choose one: a, b"),
        (["a"], ["--judge", "b"], "'b' is no model that judges quality"),
        ([], [], "no judge that is a model"),
        (["a"], ["--rounds", 21], "between 1 and 20"),
        (["a"], ["--max-spend", 1], "price is unknown"),
    ],
)
def test_a_bad_order_is_refused_before_any_call(tuning, team, stand_in, judges, options, words):
    team.rubric["judges"] = judges
    result = tuning.tune(*options)
    assert (result.status, words in result.output, stand_in.calls) == (2, True, [])


def talks(count):
    """Each opens and closes with the same words, and any fault is in the middle."""
    for row in rows(count):
        said = "Hi", "Hello.", row["input"], row["response"]
        turns = zip(["user", "assistant"] * 2, said, strict=True)
        history = [{"role": role, "content": content} for role, content in turns]
        yield row | {
            "history": history,
            "input": "Thanks, that is all",
            "response": "Bye.",
            "all_turns": True,
        }


def test_conversations_that_open_and_close_alike_are_split_and_budgeted_by_their_turns(
    tuning, team, stand_in
):
    team.rubric["scope"] = "turn"
    team.write("labelled.jsonl", talks(90))
    assert "take up to 541 calls" in tuning.tune("--max-calls", 200).output
    assert stand_in.calls == []
    found = tuning.tune().tuning
    assert found["verdict"] == "TUNING_VERDICT_GAIN"
    assert found["learning"]["labels"] + len(graded_on(stand_in)) == 90
    assert graded_on(stand_in).isdisjoint(numbers_in(stand_in.calls_to("writer")))
