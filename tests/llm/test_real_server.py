"""Requests to a real model server. `make test-llm` runs these; docs/development.md has the set-up."""

import json
from collections import Counter

import pytest

from jurybox_core.jury import human_truth
from tests.support.reference import reference_rows

pytestmark = [pytest.mark.llm, pytest.mark.timeout(3600)]


def test_a_model_that_is_no_better_than_chance_is_heard_and_then_turned_away(team, llama):
    # The shortest rows of each kind, since a small machine reads a few hundred tokens a second.
    rows = sorted(reference_rows("mtrag"), key=lambda row: len(json.dumps(row)))
    with_context = [row | {"reference": "", "judges": {}} for row in rows if row["context"]]
    chosen = [
        row
        for label in ("pass", "fail")
        for row in [each for each in with_context if human_truth(each["human"].values()) == label][:16]
    ]
    team.write("mtrag.jsonl", chosen)
    team.suite |= {
        "models": {"smol": llama},
        "targets": {"recorded": {"recorded": "mtrag.jsonl"}},
        "cases": "mtrag.jsonl",
        "calibration": "mtrag.jsonl",
        "rubrics": [
            {
                "name": "faithfulness",
                "criteria": "Every checkable statement is backed by the context.",
                "judges": ["smol"],
            }
        ],
    }
    result = team.run()
    judge = result.judges["smol"]
    print(result.output, json.dumps(judge), Counter(item["votes"]["smol"] for item in result.items), sep="\n")
    assert (judge["labelled"], result.rubric["calibration"]["failing"]) == (32, 16)
    assert judge["answered"] > 16
    assert judge["adaptations"] == []
    assert result.rubric["withheld"]


def test_the_server_takes_every_request_of_the_generator_and_of_claim_level_judging(team, llama):
    (team.folder / "handbook.md").write_text(
        "# Leave\n\nStaff get 25 days a year.\n\n# Pay\n\nPayday is the 28th.\n"
    )
    team.suite |= {
        "application": {"purpose": "Answers staff questions", "knowledge": ["handbook.md"]},
        "models": {"smol": llama | {"max_tokens": 700}},
        "generator": {"personas": 2, "cases_per_call": 2},
        "targets": {"recorded": {"recorded": "recorded.jsonl"}},
        "cases": None,
        "sample_size": 2,
        "calibration": None,
        "rubrics": [{"preset": "factual_accuracy", "mode": "claims", "judges": ["smol"]}],
    }
    team.write(
        "recorded.jsonl",
        [
            {"input": f"How much leave at {n}?", "response": f"You get {n} days. Enjoy them!"}
            for n in range(25, 29)
        ],
    )
    generated, judged = team.generate(2), team.run()
    planted = team.jurybox("labels", "plant", team.save_suite(), team.folder / "mixed.csv", "--count", 1)
    augmented = team.jurybox("augment", team.save_suite(), team.folder / "prompt.txt")
    results = generated, judged, planted, augmented
    print(*(result.output for result in results), generated.cases, judged.items, sep="\n")
    assert not any("HTTP" in result.output for result in results)
    assert all("model call" in result.output for result in results)
    assert generated.cases
    assert judged.judges["smol"]["adaptations"] == []
    assert {failure["cause"] for item in judged.items for failure in item.get("unscored", {}).values()} <= {
        "truncated",
        "unreadable",
    }
