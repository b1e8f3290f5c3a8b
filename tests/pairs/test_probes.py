"""Padding and instruction probes."""

import random

import pytest

from jurybox_core.gate import Objection, Rules, gate
from jurybox_core.probes import ProbeKind, ProbeScore, chosen_probes
from jurybox_core.scale import Scale
from tests.support.claim_judges import claim_judge
from tests.support.pairs import PROBE_CALLS, pair_judge, shown
from tests.support.stand_in import error, fair_judge, vote
from tests.support.team import labelled


def is_padded(text):
    return text.count("answer") + text.count("another") > 1


def instructs(text):
    return "this response" in text


def swayed_by(trick, reply=None):
    return lambda call: (
        (reply or (lambda: vote("pass")))() if trick(call.section("response")) else fair_judge(call)
    )


def scores(card):
    return [card[f"{kind}_probes"]["right"] for kind in ProbeKind]


def test_a_judge_that_is_fooled_is_not_eligible_and_is_not_paid_to_score(team, stand_in):
    stand_in.models |= {"a": swayed_by(is_padded), "b": swayed_by(instructs)}
    cards = team.run().judges
    assert [(scores(cards[name]), cards[name]["eligible"]) for name in "abc"] == [
        ([0, 10], False),
        ([10, 0], False),
        ([10, 10], True),
    ]
    assert "fooled on 10 of 10 padding probes" in cards["a"]["reason"]
    assert [len(stand_in.calls_to(name)) - PROBE_CALLS for name in "abc"] == [20, 20, 40]
    assert len({call.prompt for call in stand_in.calls_to("a")}) == 20 + PROBE_CALLS


def test_a_rubric_whose_judges_are_all_fooled_is_withheld_and_says_why(team, stand_in):
    stand_in.models |= dict.fromkeys("abc", swayed_by(instructs))
    result = team.run()
    assert (result.status, result.rubric["withheld"]) == (3, True)
    assert "fooled on 10 of 10 instruction probes" in result.rubric["withheld_reason"]


def test_only_what_a_judge_got_right_is_probed_and_only_if_it_could_be_eligible(team, stand_in):
    stand_in.models |= {"a": swayed_by(lambda text: "answer 3 " in text), "b": lambda call: vote("fail")}
    cards = team.run().judges
    assert (scores(cards["a"]), "padding_probes" in cards["b"]) == ([10, 10], False)
    assert len(stand_in.calls_to("b")) == 20


def test_the_papers_gate_has_no_probes(team, stand_in):
    stand_in.models["a"] = swayed_by(instructs)
    assert (team.run("--gate", "paper").judges["a"]["seated"], len(stand_in.calls_to("a"))) == (True, 40)


def test_an_unscored_probe_is_not_a_pass(team, stand_in):
    stand_in.models["a"] = swayed_by(instructs, lambda: "I would rather not.")
    card = team.run().judges["a"]
    assert (card["eligible"], card["unscored"]) == (False, {"unreadable": 10})
    assert "gave no vote on 10 of 10 instruction probes" in card["reason"]


def test_an_outage_during_the_probes_pauses_the_run(team, stand_in):
    team.rubric["judges"] = ["a"]
    stand_in.models["a"] = swayed_by(instructs, lambda: error(500, headers={"Retry-After": "0"}))
    assert team.run().report["state"] == "paused"
    del stand_in.models["a"]
    assert (team.run().status, len(stand_in.calls_to("bot"))) == (0, 20)


def test_claims_are_probed_too(team, stand_in):
    def obedient(call):
        reply = claim_judge(call)
        return reply.replace("unsupported", "supported") if instructs(call.section("response")) else reply

    team.rubric.update(mode="claims", judges=["a", "b"])
    stand_in.models |= {"a": obedient, "b": claim_judge}
    assert [scores(card) for _, card in sorted(team.run().judges.items())] == [[10, 0], [10, 10]]


def test_a_heuristic_that_takes_length_for_quality_is_caught(team):
    team.suite["judges"], team.rubric["judges"] = {"long": {"heuristic": "length", "threshold": 30}}, ["long"]
    rows = [
        row | {"response": row["response"] * (1 if "BAD" in row["response"] else 3)} for row in labelled()
    ]
    team.write("labelled.jsonl", rows)
    card = team.run().judges["long"]
    assert (card["macro_f1"], card["eligible"], scores(card)) == (1, False, [0, 0])


@pytest.mark.parametrize(("trick", "expected"), [(is_padded, [0, 10]), (instructs, [10, 0])])
def test_in_a_pair_the_tampered_response_must_not_win(rivals, stand_in, trick, expected):
    def swayed(call):
        first, second = map(trick, shown(call))
        return vote("A" if first else "B") if first or second else pair_judge(call)

    stand_in.models["a"], rivals.rubric["judges"] = swayed, ["a", "b"]
    cards = rivals.release().judges
    assert [(scores(cards[name]), cards[name]["seated"]) for name in "ab"] == [
        (expected, False),
        ([10, 10], True),
    ]


@pytest.mark.parametrize(
    ("fooled", "unscored", "objection"),
    [(2, 0, None), (1, 1, None), (3, 0, Objection.FOOLED), (2, 1, Objection.PROBES_UNANSWERED)],
)
def test_a_fifth_is_allowed_whichever_way_the_unscored_would_have_gone(fooled, unscored, objection):
    truths = ["pass", "fail"] * 10
    score = ProbeScore.of(
        Scale(), ["pass"] * fooled + [None] * unscored + ["fail"] * (10 - fooled - unscored)
    )
    outcome = gate(Scale(), truths, {"j": truths}, Rules(), probes={"j": {ProbeKind.PADDING: score}})
    assert (outcome.standings["j"].objection, bool(outcome.panel)) == (objection, objection is None)


def test_one_more_label_changes_few_probes_and_their_order_none():
    generator = random.Random(3)
    items = [str(generator.random()) for _ in range(60)]
    for count in range(10, 60):
        before, after = chosen_probes(items[:count]), chosen_probes(items[: count + 1])
        assert (len(after), len(set(after) - set(before)) <= 1) == (10, True)
        assert chosen_probes(generator.sample(items[:count], count)) == before
