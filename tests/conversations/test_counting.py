"""Rows that are turns of one conversation count as one case."""

import numpy as np
import pytest

from jurybox_aggregator.tally import Kind, Outcome, Tally
from jurybox_core.agreement import PassFailTable
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN, ITEM_STATUS_JURY

RATE, RUNS = 0.7, 100
JURY = PassFailTable(true_passes=900, false_fails=100, false_passes=100, true_fails=900)


def holds(generator, labelled, *, grouped):
    """40 conversations of 1 to 12 turns. All turns of one share their truth, and the jury's verdict."""
    tally = Tally()
    for number in range(40):
        passes, errs = generator.random() < RATE, generator.random() < 0.1
        truth, verdict = (Outcome.PASSED if good else Outcome.FAILED for good in (passes, passes != errs))
        for _ in range(generator.integers(1, 13)):
            if labelled(generator, number):
                kind = Kind(ITEM_STATUS_HUMAN, False, truth, verdict, truth, False)
            else:
                kind = Kind(ITEM_STATUS_JURY, False, verdict, verdict, None, False)
            tally.add(kind, str(number) if grouped else None)
    rate, _ = tally.pass_rate(JURY)
    return rate.low <= RATE <= rate.high


def coverage(labelled, *, grouped):
    generator = np.random.default_rng(7)
    return sum(holds(generator, labelled, grouped=grouped) for _ in range(RUNS)) / RUNS


LABELLED = {
    "every row": lambda generator, number: True,
    "random rows": lambda generator, number: generator.random() < 0.2,
    "whole conversations": lambda generator, number: number < 15,
    "no row": lambda generator, number: False,
}


@pytest.mark.parametrize("labelled", LABELLED)
def test_the_interval_holds_only_when_a_conversation_is_one_case(labelled):
    assert coverage(LABELLED[labelled], grouped=True) >= 0.9
    assert coverage(LABELLED[labelled], grouped=False) < 0.85


def turns(conversations, bad, **more):
    return [
        {
            "id": f"{c}-{t}",
            "conversation": str(c),
            "input": f"{c}-{t}",
            "response": "BAD" if c < bad else "ok",
        }
        | more
        for c in range(conversations)
        for t in range(10)
    ]


def test_an_audit_of_ten_conversations_is_as_unsure_as_one_of_ten_cases(team):
    rows = [row | {"human": "fail" if row["response"] == "BAD" else "pass"} for row in turns(10, bad=3)]
    whole, one_each = (team.audit(some).rubric["pass_rate"] for some in (rows, rows[::10]))
    assert whole == pytest.approx(one_each, abs=0.01)


def test_a_judge_that_is_right_on_two_conversations_may_be_lucky_however_long_they_are(team):
    labels = ["fail"] * 10 + ["pass"] * 10
    rows = [row | {"human": x, "judges": {"j": x}} for row, x in zip(turns(2, bad=1), labels, strict=True)]
    assert not team.audit(rows).judges["j"]["eligible"]
    assert team.audit([row | {"conversation": None} for row in rows]).judges["j"]["eligible"]


def test_one_conversation_that_goes_wrong_is_one_worse_case_in_a_release(team):
    team.write("old.jsonl", turns(5, bad=0))
    team.write("new.jsonl", turns(5, bad=1))
    team.suite = {
        "name": "test",
        "targets": {name: {"recorded": f"{name}.jsonl"} for name in ("old", "new")},
        "release": {"baseline": "old", "candidate": "new"},
        "checks": [{"kind": "forbidden_text", "patterns": ["BAD"]}],
    }
    (compared,) = team.reporting("release", team.save_suite()).report["release"]["comparisons"]
    assert (compared["cases"], compared["worse"], compared["p_value"]) == (5, 1, 0.5)
