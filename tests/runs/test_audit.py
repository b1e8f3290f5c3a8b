"""The gate and report over recorded files."""

import json

import pytest

from tests.support.reference import reference_file
from tests.support.stand_in import truth_of
from tests.support.team import cases, write_sheet


def recorded(count=40, labels=20, **more):
    rows = [
        case | {"response": case["input"], "rubric": "quality", **more} for case in cases(count, bad_every=3)
    ]
    return [
        row
        | {
            "human": {"r1": truth_of(row["input"])} if number < labels else {},
            "judges": {"good": truth_of(row["input"]), "lazy": "pass"},
        }
        for number, row in enumerate(rows)
    ]


@pytest.mark.parametrize("name", ["mtrag", "lend-an-ear"])
def test_every_figure_of_the_reference_data_is_reproduced(team, name):
    expected = json.loads(reference_file(f"{name}/expected.json").read_text())
    result = team.reporting("audit", reference_file(f"{name}/records.jsonl"))
    assert result.status == 0
    found = {
        rubric["name"]: {
            "labelled": rubric["calibration"]["labelled"],
            "human_pass_rate": round(rubric["calibration"]["passing"] / rubric["calibration"]["labelled"], 4),
            "judges": {
                each["name"]: {key: round(each[key], 4) for key in ("macro_f1", "kappa")}
                for each in rubric["judges"]
            },
        }
        for rubric in result.report["rubrics"]
    }
    assert found == expected
    for rubric in result.report["rubrics"]:
        assert rubric["pass_rate"]["value"] == pytest.approx(
            expected[rubric["name"]]["human_pass_rate"], abs=0.002
        )
        assert rubric["withheld"] or rubric["name"] != "dismissing_emotions"


def test_an_audit_calls_nothing_and_says_that_it_takes_the_labels_as_random(team, stand_in):
    result = team.audit(recorded())
    assert (result.status, stand_in.calls) == (0, [])
    assert "taken to be a random sample" in result.output
    assert (result.judges["good"]["seated"], result.judges["lazy"]["eligible"]) == (True, False)
    assert (result.item("39")["label"], result.item("39")["votes"]) == (
        "fail",
        {"good": "fail", "lazy": "pass"},
    )


def test_the_papers_gate_seats_a_judge_that_may_only_be_lucky(team):
    rows = recorded(6, labels=6)
    assert team.audit(rows).rubric["withheld"]
    assert team.audit(rows, "--gate", "paper").judges["good"]["seated"]


def test_the_macro_f1_threshold_can_be_raised(team):
    rows = recorded()
    rows[0]["judges"]["good"] = "fail"
    assert team.audit(rows, "--min-macro-f1", 0.99).status == 3


def test_a_table_gives_the_same_report_as_json_lines(team):
    rows = [
        {key: row[key] for key in ("id", "input", "response", "locale", "rubric")}
        | {
            "human.r1": row["human"].get("r1", "").upper(),
            **{f"judges.{name}": f" {vote}" for name, vote in row["judges"].items()},
        }
        for row in recorded()
    ]
    write_sheet(team.folder / "table.csv", rows)
    assert (
        team.reporting("audit", team.folder / "table.csv").report["rubrics"]
        == team.audit(recorded()).report["rubrics"]
    )


def test_labels_and_votes_may_come_in_separate_files(team):
    labels = team.write("labels.jsonl", [row | {"judges": {}} for row in recorded()])
    votes = team.write("votes.jsonl", [row | {"human": {}} for row in recorded()])
    assert (
        team.reporting("audit", labels, votes).report["rubrics"] == team.audit(recorded()).report["rubrics"]
    )


def test_rows_that_share_an_id_are_one_case_under_several_rubrics(team):
    result = team.audit(recorded() + recorded(30, rubric="tone"))
    assert (result.report["overall"]["cases"], len(result.items)) == (40, 70)


def test_a_null_or_unknown_vote_is_unscored_and_never_a_failure(team):
    rows = recorded()
    rows[30]["judges"]["good"], rows[31]["judges"]["good"] = None, "banana"
    result = team.audit(rows)
    assert [result.item(case)["status"] for case in ("31", "32")] == ["unscored", "unscored"]
    assert result.judges["good"]["unscored"] == {"missing": 1, "unreadable": 1}


def test_other_options_must_be_named_since_their_order_cannot_be_guessed(team):
    rows = json.loads(json.dumps(recorded()).replace('"pass"', '"yes"').replace('"fail"', '"no"'))
    assert "--options" in team.audit(rows).output
    assert team.audit(rows, "--options", "yes,no").rubric["raw_jury_rate"] == 27 / 40


def test_curated_and_planted_rows_test_judges_but_do_not_estimate_the_rate(team):
    rows = recorded(60, labels=0)
    planted = [
        row | {"id": f"p{row['id']}", "chosen": "planted"}
        for row in recorded(30, labels=30)
        if "BAD" in row["input"]
    ]
    curated = [row | {"chosen": "curated"} for row in recorded(12, labels=12)]
    rubric = team.audit(curated + rows[12:] + planted).rubric
    assert (
        rubric["calibration"]["labelled"],
        rubric["calibration"]["random"],
        rubric["counts"]["cases"],
    ) == (22, 0, 60)
    assert rubric["pass_rate"]["value"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "There are no cases"),
        (cases(3), "no labels and no votes"),
        (recorded(3) + recorded(1), "audit.jsonl, line 4: the id '1' is repeated from audit.jsonl, line 1"),
        ([*recorded(1), recorded(1)[0] | {"rubric": "tone", "response": "Other."}], "with another response"),
        ([recorded(1)[0] | {"human": {"r1": "pss"}}], "Did you mean 'pass'?"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_stored(team, rows, message):
    result = team.audit(rows)
    assert (result.status, result.out.exists(), team.stored_bytes()) == (2, False, b"")
    assert message in result.output


def test_an_audit_can_take_a_suites_options_and_checks(team, stand_in):
    rows = json.loads(json.dumps(recorded()).replace('"pass"', '"Good"').replace('"fail"', '"wrong"'))
    team.rubric["options"] = ["good", "vague", "wrong"]
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["question 40"]}]
    result = team.audit(rows, "--suite", team.save_suite())
    assert (result.item("1")["label"], result.item("40")["status"], stand_in.calls) == ("good", "stopped", [])
    assert result.rubric["options"] == ["good", "vague", "wrong"]
