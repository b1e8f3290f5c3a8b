"""Labels that a prompt was tuned on never count for it."""

import pytest

from tests.support.stand_in import vote
from tests.tuning.blind_spot import CURE, blind_judge, numbers_in, rewrite, right_label, rows


@pytest.fixture
def adopted(tuning, team):
    """The tuning's result, with its judge in the suite and a home that knows nothing of it."""
    result = tuning.tune()
    tuning.adopt(result)
    team.environment["JURYBOX_HOME"] = str(team.folder / "another home")
    return result.tuning


def test_the_tuned_judge_passes_the_gate_on_the_rest_even_under_another_context(adopted, team):
    team.write("labelled.jsonl", [row | {"context": ["A passage."]} for row in rows()])
    team.rubric["judges"].append("b")
    result = team.run()
    card, held_out = result.judges["a-tuned"], adopted["held_out"]
    assert (card["eligible"], card["macro_f1"], card["labelled"]) == (True, 1, held_out["labels"])
    assert card["natural_failures"]["total"] == held_out["failing"]
    assert f"the {adopted['learning']['labels']} labels that its prompt was tuned on" in card["reason"]
    assert result.judges["b"]["labelled"] == 90


def test_a_judge_that_is_right_only_on_what_it_learnt_is_turned_away(adopted, team, stand_in):
    last = stand_in.calls.index(stand_in.calls_to("writer")[-1])
    learnt = numbers_in(stand_in.calls[:last])
    stand_in.models["a"] = lambda call: blind_judge(call) if numbers_in([call]) & learnt else vote("pass")
    assert team.run().judges["a-tuned"]["eligible"] is False
    del team.suite["judges"]["a-tuned"]["tuned_on"]
    assert team.run("--fresh").judges["a-tuned"]["eligible"] is True


def test_with_only_the_labels_that_it_learnt_from_the_rubric_is_withheld(adopted, team, stand_in):
    learnt = numbers_in(stand_in.calls[: stand_in.calls.index(stand_in.calls_to("writer")[-1])])
    team.write("labelled.jsonl", [row for number, row in enumerate(rows(), 1) if number in learnt])
    assert "was tuned on, and too few others are left" in team.run().rubric["withheld_reason"]


def test_a_judge_that_is_tuned_again_keeps_all_that_it_ever_learnt_from(adopted, tuning, team, stand_in):
    team.write("labelled.jsonl", rows(90, start=31))

    def newly_blind(call):
        sees = "Twice." in call.prompt or numbers_in([call]) < set(range(91))
        return vote(right_label(call.section("response")) if sees else "pass")

    stand_in.models |= {"a": newly_blind, "writer": lambda call: rewrite(f"{CURE} Twice.")}
    again = tuning.tune().tuning
    assert (again["entry_name"], again["present_instructions"], again["grade"]["look"]) == (
        "a-tuned-2",
        CURE,
        2,
    )
    assert set(again["entry"]["tuned_on"]) > set(adopted["entry"]["tuned_on"])
    assert not set(again["held_out"]["conversations"]) & set(adopted["learning"]["conversations"])


def test_a_release_and_its_verification_leave_those_labels_out(adopted, team):
    team.suite["models"]["next"] = team.model("bot", temperature=0.5)
    team.suite["targets"]["next"] = {"model": "next"}
    team.suite["release"] = {"baseline": "current", "candidate": "next"}
    result = team.reporting("release", team.save_suite())
    assert result.judges["a-tuned"]["labelled"] == adopted["held_out"]["labels"]
    verified = team.jurybox("verify", result.out)
    assert verified.status == 0, verified.output
