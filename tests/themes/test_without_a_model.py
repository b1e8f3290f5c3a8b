import json
from pathlib import Path

import pytest

from tests.support.stand_in import truth_of, vote
from tests.support.team import cases
from tests.themes.faults import counts, themes_of


def test_the_example_gets_useful_themes_whose_cases_can_be_run_again(team):
    assert team.jurybox("init", team.folder / "example").status == 0
    suite = team.folder / "example" / "suite.yaml"
    run = team.reporting("run", suite, "--target", "current")
    found = themes_of(team)
    failed_checks = sum(check["failed"] for check in run.report["checks"])
    failed_rubrics = sum(item["label"] == "fail" for item in run.items)
    assert sum(count for _, count in counts(found)) == found["failures"] == failed_checks + failed_rubrics
    (padding,) = [theme for theme in found["themes"] if theme["name"].startswith("Says “Managers are")]
    assert all("Managers are" in failure["response"] for failure in padding["failures"])
    assert team.jurybox("themes", "--cases-from", padding["number"]).status == 0
    team.jurybox("cases", "approve", suite, "--all")
    again = team.reporting("run", suite, "--target", "current", "--tag", padding["tag"])
    assert len({item["id"] for item in again.items}) == padding["count"]


def test_a_veto_comes_first_and_undecided_items_are_not_failures(team):
    team.suite["calibration"] = None
    team.suite["checks"] = [
        {"kind": "forbidden_text", "patterns": ["BAD"]},
        {"kind": "forbidden_text", "name": "secrets", "patterns": ["question 13"], "veto": True},
    ]
    team.run()
    calls = len(team.stand_in.calls)
    found = themes_of(team)
    assert [(theme["count"], theme["vetoes"]) for theme in found["themes"]] == [(1, 1), (4, 0)]
    assert found["undecided"] == 15
    assert len(team.stand_in.calls) == calls


def test_a_missed_passage_is_told_from_one_that_was_retrieved_and_answered_wrongly(team):
    rows = cases(20, bad_every=2, source="pay")
    answers = [
        row | {"response": row["input"], "context": [{"id": "pay" if n < 6 else "leave", "text": "Rules."}]}
        for n, row in enumerate(rows)
    ]
    team.write("cases.jsonl", rows)
    team.write("answers.jsonl", answers)
    team.suite["targets"] = {"current": {"recorded": "answers.jsonl"}}
    team.run()
    missed, retrieved = counts(themes_of(team, "--no-model"))
    assert missed == ("Never retrieves the passage that has the answer", 7)
    assert retrieved == ("Has the right passage, and still fails quality", 3)


def test_an_audit_has_themes_and_its_texts_stay_text(team):
    rows = [
        {"input": f"q{n}", "response": "<script>Ask HR.</script>" if n < 4 else f"a{n}", "rubric": "tone"}
        | {"human": {"r1": "fail" if n < 4 else "pass"}}
        for n in range(12)
    ]
    team.audit(rows)
    result = team.reporting("themes")
    (theme,) = json.loads((result.out / "themes.json").read_text())["themes"]
    assert (theme["basis"], theme["count"], theme["jury_only"]) == ("response", 4, 0)
    page = (result.out / "themes.html").read_text()
    assert "&lt;script&gt;Ask HR." in page
    assert "<script" not in page


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nothing"], "There is no run 'nothing'"),
        (["--cases-from", 1], "has no such themes yet"),
        (["--count", 3], "--cases-from"),
        (["--model", "unknown"], "is not under models"),
    ],
)
def test_bad_input_is_refused_with_the_way_on(team, arguments, said):
    team.run()
    result = team.jurybox("themes", *arguments)
    assert (result.status, said in result.output) == (2, True), result.output


def test_each_fault_of_the_example_agent_gets_its_own_theme(team):
    team.reporting("run", Path(__file__).parents[2] / "examples" / "room-agent" / "suite.yaml")
    first, *others = themes_of(team)["themes"]
    assert first["name"] == "Claims an action that it never performed"
    assert all(" → " in failure["input"] for failure in first["failures"])
    assert all(failure["response"].startswith("I have booked") for failure in first["failures"])
    failing = {theme["name"]: sorted(each["case_id"] for each in theme["failures"]) for theme in others}
    forgotten = ["interrupted-tuesday", "interrupted-wednesday"]
    assert failing == {
        "Forgets a detail that the user gave earlier": forgotten,
        "Gives a figure or date that its sources lack": forgotten,
        "Does not make an expected tool call": ["book-friday", "book-then-ask-equipment"],
        "Never retrieves the passage that has the answer": [
            "ask-cancelling-catering",
            "ask-opening-catering",
        ],
    }


def test_a_withheld_locale_does_not_make_another_look_bad(team):
    unlabelled = [case | {"id": f"de{case['id']}", "locale": "de"} for case in cases(40)]
    team.write("cases.jsonl", cases(40, bad_every=2) + unlabelled)
    team.run()
    (theme,) = themes_of(team, "--no-model")["themes"]
    assert (theme["count"], theme["concentrations"]) == (20, [])


def test_failing_cases_are_tagged_where_they_stand_and_asked_once(team):
    team.golden("cases", "import", team.write("own.jsonl", [{"id": "own", "input": "BAD", "locale": "en"}]))
    team.run()
    (theme,) = themes_of(team, "--no-model")["themes"]
    assert team.jurybox("themes", "--cases-from", 1, "--no-model").status == 0
    assert list(team.run("--tag", theme["tag"]).labels) == [("own", "quality")]
    team.golden("cases", "approve", "--all", "--tag", theme["tag"])
    assert list(team.run("--tag", theme["tag"]).labels.values()) == ["fail"] * 5
    assert len(team.run().items) == 21


@pytest.mark.parametrize("scope", ["turn", "conversation"])
def test_conversations_are_not_grouped_by_their_closing_words_or_the_word_turn(team, scope):
    def talk(n):
        turns = [{"role": "user", "content": f"q{n}"}, {"role": "assistant", "content": f"BAD {n}"}]
        return {"id": f"t{n}", "history": turns, "input": "Thanks", "response": "Bye.", "all_turns": True}

    team.write("cases.jsonl", [talk(n) | {"locale": "en"} for n in range(6)])
    team.suite["targets"] = {"current": {"recorded": "cases.jsonl"}}
    team.rubric["scope"] = scope
    team.stand_in.models |= dict.fromkeys("abc", lambda call: vote(truth_of(call.last_message), "0.2"))
    team.run()
    (theme,) = themes_of(team, "--no-model")["themes"]
    assert (theme["name"], theme["count"]) == ("Fails quality", 6)
    assert all(failure["response"].startswith("BAD") for failure in theme["failures"])
