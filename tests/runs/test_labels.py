"""The sample, its sheet, and what each kind of label may do."""

import pytest

from tests.support.pairs import PROBE_CALLS
from tests.support.stand_in import error, fair_judge, on_cases, truth_of, vote
from tests.support.team import cases, fill_sheet, labelled, read_sheet, write_sheet


@pytest.fixture
def waiting(team, one_judge):
    """A first run of 120 cases, with no labels."""
    del team.suite["calibration"]
    team.write("cases.jsonl", cases(120, bad_every=4))
    return team.run()


def label_sample(team, run, **how):
    rows = fill_sheet(run.out / "to-label.csv", **how)
    imported = team.jurybox("labels", "import", run.out / "to-label.csv")
    assert imported.status == 0, imported.output
    return rows


def export(team, *options):
    sheet = team.folder / f"sheet{len(list(team.folder.glob('sheet*')))}.csv"
    assert team.jurybox("labels", "export", sheet, *options).status == 0
    return sheet


def test_a_first_run_judges_only_the_sample_and_says_how_to_label_it(waiting, stand_in):
    sheet = read_sheet(waiting.out / "to-label.csv")
    assert (waiting.status, waiting.report["state"], len(sheet)) == (3, "waiting_for_labels", 50)
    assert {call.section("response") for call in stand_in.judge_calls()} == {row["response"] for row in sheet}
    assert len(stand_in.judge_calls()) == 50
    assert not any("judge" in column or "vote" in column for column in sheet[0])
    assert f"jurybox labels import {waiting.out / 'to-label.csv'}" in waiting.output
    assert (waiting.rubric["withheld"], waiting.rubric["labels_needed"]) == (True, 50)
    assert "pass_rate" not in waiting.rubric
    assert "macro_f1" not in waiting.judges["a"]
    assert set(waiting.labels.values()) == {None}


def test_once_labels_are_in_the_same_command_finishes_without_asking_the_target_again(
    team, waiting, stand_in
):
    label_sample(team, waiting)
    finished = team.run()
    assert finished.status == 0, finished.output
    assert f"Resuming run {waiting.report['run_id']}. Its responses are up to" in finished.output
    assert (len(stand_in.calls_to("bot")), len(stand_in.judge_calls())) == (120, 120 + PROBE_CALLS)
    assert (finished.rubric["method"], finished.rubric["pass_rate"]["value"]) == ("stratified", 0.75)
    assert (finished.rubric["counts"]["human"], finished.rubric["counts"]["jury"]) == (50, 70)


def test_a_revision_keeps_a_heuristics_votes_unless_it_brings_a_suite(team):
    def rows(count, **more):
        texts = (
            "BAD" if number % 4 == 0 else f"A long and helpful answer, {number}." for number in range(count)
        )
        return [
            {"input": f"{more} {n}", "response": text, "locale": "en", **more} for n, text in enumerate(texts)
        ]

    labels = [row | {"human": {"r1": truth_of(row["response"])}} for row in rows(24, rubric="quality")]
    team.write("labelled.jsonl", labels)
    team.write(
        "cases.jsonl",
        [*rows(60), {"id": "middling", "input": "And?", "response": "Some letters", "locale": "en"}],
    )
    team.suite |= {"targets": {"current": {"recorded": "cases.jsonl"}}, "gate": "paper"}
    team.suite["judges"], team.rubric["judges"] = {"long": {"heuristic": "length", "threshold": 10}}, ["long"]
    first = team.run()
    assert (first.item("middling")["label"], team.reporting("revise").items) == ("pass", first.items)
    team.suite["judges"]["long"]["threshold"] = 20
    assert team.reporting("revise", "--suite", team.save_suite()).item("middling")["label"] == "fail"
    assert team.reporting("revise").item("middling")["label"] == "fail"


@pytest.mark.usefixtures("one_judge")
def test_random_labels_correct_a_lenient_jury(team, stand_in):
    def lenient(call):
        return vote("pass") if int(call.section("input").split()[1]) % 4 == 0 else fair_judge(call)

    stand_in.models["a"] = lenient
    del team.suite["calibration"]
    team.write("cases.jsonl", cases(200, bad_every=2))
    label_sample(team, team.run())
    rubric = team.run().rubric
    assert rubric["raw_jury_rate"] == 0.75
    assert rubric["pass_rate"]["low"] < 0.5 < rubric["pass_rate"]["high"] < 0.75


def test_the_sheet_can_be_labelled_in_excel_or_named_as_calibration(team, waiting):
    assert team.jurybox("labels", "export", team.folder / "sheet.xlsx").status == 0
    assert "No row has a label" in team.jurybox("labels", "import", team.folder / "sheet.xlsx").output
    fill_sheet(waiting.out / "to-label.csv")
    team.suite["calibration"] = str(waiting.out / "to-label.csv")
    assert team.run().rubric["calibration"]["random"] == 50


def test_a_labelled_sheet_is_never_written_over(team, waiting):
    rows = fill_sheet(waiting.out / "to-label.csv")
    again = team.jurybox("run", team.save_suite(), "--out", waiting.out)
    assert "left as it is" in again.output
    assert team.jurybox("labels", "export", waiting.out / "to-label.csv").status == 2
    assert read_sheet(waiting.out / "to-label.csv") == rows


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"human.reviewer": "pss"}, "Did you mean 'pass'?"),
        ({"response": "Something else."}, "A label belongs to a response's text"),
        ({"item": "17"}, "not one that Jurybox wrote"),
        ({"rubric": "qualty"}, "Did you mean 'quality'?"),
    ],
)
def test_an_import_with_a_bad_row_names_it_and_stores_nothing(team, waiting, change, message):
    rows = fill_sheet(waiting.out / "to-label.csv")
    rows[7] |= change
    write_sheet(waiting.out / "to-label.csv", rows)
    refused = team.jurybox("labels", "import", waiting.out / "to-label.csv")
    assert refused.status == 2
    assert "row 9" in refused.output
    assert message in refused.output
    assert team.run().rubric["calibration"]["labelled"] == 0


def test_rows_without_a_key_are_matched_by_id_and_text(team, waiting):
    rows = [
        {
            "id": item["id"],
            "input": item["input"],
            "response": item["response"],
            "human": {"r1": f" {truth_of(item['input']).upper()}"},
        }
        for item in waiting.items
    ]
    assert team.jurybox("labels", "import", team.write("mine.jsonl", rows)).status == 0
    rubric = team.run().rubric
    assert (rubric["counts"]["human"], rubric["calibration"]["labelled"]) == (120, 50)


def test_reviewers_who_tie_are_left_out_and_their_agreement_is_reported(team, waiting):
    sheet = waiting.out / "to-label.csv"
    first = fill_sheet(sheet)
    team.jurybox("labels", "import", sheet, "--reviewer", "r1")
    disputed = [row["id"] for row in first if row["human.reviewer"] == "pass"][:5]
    fill_sheet(sheet, lambda row: "fail" if row["id"] in disputed else truth_of(row["response"]))
    team.jurybox("labels", "import", sheet, "--reviewer", "r2")
    result = team.run()
    assert (result.rubric["calibration"]["labelled"], result.rubric["calibration"]["unresolved"]) == (45, 5)
    assert (result.rubric["reviewer_agreement"]["items"], result.rubric["reviewer_agreement"]["share"]) == (
        50,
        0.9,
    )
    assert result.item(disputed[0])["status"] == "jury"
    write_sheet(
        sheet,
        [row | {"human.reviewer": "", "adjudicated": "fail"} for row in first if row["id"] == disputed[0]],
    )
    team.jurybox("labels", "import", sheet)
    assert team.reporting("revise").item(disputed[0])["label"] == "fail"


def test_when_everything_passes_the_rubric_is_withheld_and_says_how_to_add_failures(team):
    team.write("labelled.jsonl", labelled(bad_every=99))
    result = team.run()
    assert result.rubric["withheld"]
    assert "Add failures to the calibration set" in result.rubric["withheld_reason"]
    assert result.rubric["labels_needed"] == 5
    assert "kappa" not in result.judges["a"]
    assert "pass_rate" not in result.rubric


def test_a_run_whose_sample_is_labelled_finishes_withheld_and_people_can_label_the_rest(team, stand_in):
    stand_in.models |= dict.fromkeys("abc", lambda call: vote("pass"))
    del team.suite["calibration"]
    team.write("cases.jsonl", cases(120, bad_every=4))
    rows = label_sample(team, team.run())
    withheld = team.run()
    assert (withheld.status, withheld.report["state"], withheld.rubric["withheld"]) == (3, "finished", True)
    assert withheld.rubric["pass_rate"]["value"] == pytest.approx(
        sum("BAD" not in row["response"] for row in rows) / 50
    )
    assert len(stand_in.judge_calls()) == 150

    sheet = export(team, "--review")
    assert len(fill_sheet(sheet)) == 70
    team.jurybox("labels", "import", sheet)
    revised = team.reporting("revise")
    assert (revised.status, revised.rubric["pass_rate"]["value"]) == (0, 0.75)
    assert revised.judges == withheld.judges
    assert len(stand_in.calls) == 120 + 150


def test_more_random_labels_join_the_sample(team, waiting):
    first = label_sample(team, waiting)
    team.run()
    sheet = export(team, "--more")
    more = fill_sheet(sheet)
    assert len({row["id"] for row in first + more}) == 100
    team.jurybox("labels", "import", sheet)
    assert team.reporting("revise").rubric["calibration"]["random"] == 100


def test_an_override_decides_its_row_and_leaves_calibration_and_the_old_report_alone(team, stand_in):
    def on_three(reply):
        return on_cases(lambda call: reply() if call.section("input") == "question 3" else fair_judge(call))

    stand_in.models |= {"b": on_three(lambda: error(400)), "c": on_three(lambda: vote("fail"))}
    before = team.run()
    assert before.item("3")["status"] == "split"
    sheet = export(team, "--review")
    assert [row["id"] for row in fill_sheet(sheet, lambda row: "fail")] == ["3"]
    team.jurybox("labels", "import", sheet)
    after = team.reporting("revise", before.report["run_id"])
    assert (after.item("3")["label"], after.item("3")["status"], after.report["revision"]) == (
        "fail",
        "human",
        2,
    )
    assert after.judges == before.judges
    old = team.reporting("report", before.report["run_id"], "--revision", 1)
    assert (old.report, old.items) == (before.report, before.items)


def test_labels_of_unchanged_responses_test_judges_and_decide_rows_but_are_no_random_sample(
    team, waiting, stand_in
):
    rows = label_sample(team, waiting)
    team.run()
    stand_in.models["bot"] = lambda call: f"On {call.last_message}".replace("BAD", "mended")
    second = team.run()
    unchanged = {row["id"] for row in rows if "BAD" not in row["response"]}
    assert {item["id"] for item in second.items if item["status"] == "human"} == unchanged
    assert (second.rubric["calibration"]["labelled"], second.rubric["calibration"]["random"]) == (50, 0)
    assert second.rubric["method"] == "error_rates"
    assert set(second.labels.values()) == {"pass"}


@pytest.mark.usefixtures("one_judge")
def test_a_label_given_against_another_context_does_not_decide_the_row(team):
    same = {"input": "question 1", "response": "On question 1", "rubric": "quality", "human": {"r1": "fail"}}
    team.write("cases.jsonl", cases(2, context=["Today's passage."]))
    team.write("labelled.jsonl", [*labelled(), same | {"context": ["An older passage."]}])
    assert team.run().item("1")["status"] == "jury"
    team.write("labelled.jsonl", [*labelled(), same])
    assert team.run().item("1")["label"] == "fail"


@pytest.mark.usefixtures("one_judge")
def test_labels_outlive_new_anchors_but_new_criteria_set_them_aside_until_they_are_kept(team):
    first = team.run()
    team.rubric["anchors"] = [{"option": "pass", "example": "Fine."}]
    assert team.run().rubric["calibration"]["labelled"] == 20
    team.rubric["criteria"] = "The response is excellent."
    aside = team.run()
    assert (
        aside.status,
        aside.rubric["calibration"]["labelled"],
        aside.rubric["calibration"]["set_aside"],
    ) == (3, 0, 20)
    assert "jurybox labels keep" in aside.output
    assert "Brought back 20 labels" in team.jurybox("labels", "keep", team.save_suite()).output
    assert team.run().status == 0
    assert team.reporting("report", first.report["run_id"]).report == first.report


@pytest.mark.usefixtures("one_judge")
def test_a_row_removed_from_the_calibration_file_no_longer_counts(team):
    team.run()
    team.write("labelled.jsonl", labelled(15))
    assert team.run().rubric["calibration"]["labelled"] == 15


def test_a_judges_card_shows_planted_and_natural_failures_apart(team, stand_in):
    stand_in.models["a"] = lambda call: vote("pass") if "subtle 1" in call.prompt else fair_judge(call)
    planted = [
        row | {"response": f"subtle {n} BAD", "chosen": "planted"}
        for n, row in enumerate(labelled(3, bad_every=1))
    ]
    team.write("labelled.jsonl", labelled() + planted)
    card = team.run().judges["a"]
    assert (card["natural_failures"], card["planted_failures"]) == (
        {"caught": 6, "total": 6},
        {"caught": 2, "total": 3},
    )


def test_a_response_that_looks_like_a_formula_stays_text_in_the_sheet(team, stand_in):
    stand_in.models["bot"] = lambda call: f"=SUM({call.last_message})"
    del team.suite["calibration"]
    waiting = team.run()
    assert not any(
        cell.startswith("=") for row in read_sheet(waiting.out / "to-label.csv") for cell in row.values()
    )
    label_sample(team, waiting)
    assert team.run().rubric["counts"]["human"] == 20


def test_a_reviewer_who_marks_mostly_failures_does_not_drag_the_rate_down(team, waiting):
    label_sample(
        team,
        waiting,
        label=lambda row: (
            "fail" if "BAD" in row["input"] else "pass" if row["id"].endswith(("3", "7")) else ""
        ),
    )
    result = team.run()
    assert (result.status, result.rubric["calibration"]["random"]) == (3, 0)
    assert "pass_rate" not in result.rubric
    assert "random sample is only partly labelled" in result.output


def test_overriding_sampled_rows_moves_the_rate_by_those_rows_alone(team, waiting):
    rows = label_sample(team, waiting)
    before = team.run().rubric["pass_rate"]["value"]
    passes = [row for row in rows if row["human.reviewer"] == "pass"][:6]
    write_sheet(
        team.folder / "overrides.csv",
        [row | {"human.reviewer": "fail", "chosen": "review"} for row in passes],
    )
    team.jurybox("labels", "import", team.folder / "overrides.csv")
    assert team.reporting("revise").rubric["pass_rate"]["value"] == pytest.approx(before - 6 / 120)


def test_a_reviewers_name_in_another_letter_case_is_the_same_reviewer(team, waiting):
    sheet = waiting.out / "to-label.csv"
    fill_sheet(sheet, lambda row: "pass")
    team.jurybox("labels", "import", sheet, "--reviewer", "ann")
    fill_sheet(sheet)
    assert "replaced an earlier one" in team.jurybox("labels", "import", sheet, "--reviewer", "Ann").output
    assert team.run().rubric["calibration"]["labelled"] == 50


def test_a_finished_run_can_take_a_new_calibration_file_and_judges_without_asking_the_target(team, stand_in):
    del team.suite["calibration"]
    team.write("cases.jsonl", cases(120, bad_every=999))
    label_sample(team, team.run())
    withheld = team.run()
    assert (withheld.report["state"], "--suite" in withheld.output) == ("finished", True)
    team.suite["calibration"], team.rubric["judges"] = "labelled.jsonl", ["a"]
    revised = team.reporting("revise", "--suite", team.save_suite())
    assert (revised.status, list(revised.judges), len(stand_in.calls_to("bot"))) == (0, ["a"], 120)
    assert (revised.rubric["calibration"]["random"], revised.rubric["calibration"]["failing"]) == (50, 6)
    assert team.reporting("report", "--revision", 2).items == withheld.items


def test_labelled_responses_that_a_hard_check_would_stop_test_no_judge(team, stand_in):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["answer 3 "]}, {"kind": "grounded_facts"}]
    result = team.run()
    assert (result.rubric["calibration"]["labelled"], "fail a hard check" in result.output) == (19, True)
    assert not any("answer 3 " in call.prompt for call in stand_in.judge_calls())


def test_judges_whose_every_call_is_refused_pause_the_first_run_before_anyone_labels(team, stand_in):
    del team.suite["calibration"]
    stand_in.models |= dict.fromkeys("abc", lambda call: error(400, "Invalid model name."))
    paused = team.run()
    assert (paused.report["state"], "Invalid model name." in paused.output) == ("paused", True)
    del stand_in.models["a"]
    waiting = team.run()
    assert (waiting.report["state"], len(stand_in.calls_to("bot"))) == ("waiting_for_labels", 20)
    assert (
        "the judge b gave no vote on 20 of 20 items. The first: HTTP 400: Invalid model name."
        in waiting.output
    )


@pytest.mark.usefixtures("one_judge")
def test_a_run_that_has_once_finished_is_continued_by_revising_it(team):
    team.run()
    team.suite["rubrics"].append(team.rubric | {"name": "tone", "criteria": "It is kind."})
    sheet = team.reporting("revise", "--suite", team.save_suite()).out / "to-label.csv"
    fill_sheet(sheet)
    assert "Next: jurybox revise" in team.jurybox("labels", "import", sheet).output


def test_nobody_is_asked_to_label_for_judges_that_never_give_a_readable_vote(team, stand_in):
    stand_in.models |= dict.fromkeys("abc", lambda call: "I'd rather not.")
    result = team.run()
    assert (result.report["state"], "The reply gives no label" in result.output) == ("paused", True)
