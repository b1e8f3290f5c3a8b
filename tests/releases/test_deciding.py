"""`jurybox release`, from the suite to the exit status."""

import pytest

from tests.releases.versions import adding, kinds, label_sheet, number_of, release, rows
from tests.support.stand_in import completion, echo_bot, error, fair_judge, truth_of, vote
from tests.support.team import cases, labelled, read_sheet

WORSE = (1, 2, 3, 4, 6, 7, 8, 9)


def test_an_unchanged_application_ships_and_its_votes_are_paid_once(team, stand_in):
    result = release(team, "--change", "prompt,model", "--note", "Shorter.", "--commit", "abc123")
    assert (result.status, result.report["decision"], result.report["reasons"]) == (0, "ship", [])
    order = result.report["release"]["order"]
    assert (order["changes"], order["note"], order["commit"]) == (["prompt", "model"], "Shorter.", "abc123")
    assert 0 < result.report["release"]["detectable_drop"] <= 0.25
    assert (result.rubric["calibration"]["sample"], len(result.items)) == (10, 40)
    prompts = [call.prompt for call in stand_in.calls_to("a")]
    assert len(prompts) == len(set(prompts))
    assert team.jurybox("runs").output.count("finished") == 1
    assert team.reporting("report").report == result.report


def test_a_drop_blocks_and_its_cases_are_shown_side_by_side(team, stand_in):
    stand_in.models["bot2"] = adding("BAD", *WORSE)
    result = release(team)
    assert (result.status, kinds(result)[0]) == (1, ("block", "drop"))
    failing = rows(result, "newly_failing")
    assert [row["id"] for row in failing] == list(map(str, WORSE))
    assert (failing[0]["baseline"]["response"], failing[0]["candidate"]["response"]) == (
        "On question 1",
        "On question 1 BAD",
    )
    team.suite["release"]["rules"] = [{"tolerated_drop": 0.3}]
    assert release(team).status == 0


def test_only_a_new_failure_of_a_veto_check_blocks(team, stand_in):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["[TODO]"], "veto": True}]
    stand_in.models["bot"] = stand_in.models["bot2"] = adding("[TODO]", 1)
    assert release(team).status == 0
    stand_in.models["bot2"] = adding("[TODO]", 1, 2)
    result = release(team)
    assert (result.status, kinds(result)) == (1, [("block", "veto")])
    assert [[row["id"] for row in rows(result, kind)] for kind in ("veto_new", "veto_shared")] == [
        ["2"],
        ["1"],
    ]


@pytest.mark.parametrize(
    ("ruling", "status", "kind"), [("fail", 1, "veto_new"), ("pass", 0, "veto_overturned")]
)
def test_a_veto_that_only_the_jury_found_waits_for_a_person(team, stand_in, ruling, status, kind):
    team.rubric["veto"] = True
    stand_in.models["bot2"] = adding("BAD", 3)
    waiting = release(team)
    assert (waiting.status, waiting.report["state"], kinds(waiting)) == (
        3,
        "waiting_for_labels",
        [("review", "veto")],
    )
    assert "jurybox review" in waiting.output
    run = waiting.report["run_id"]
    label_sheet(team, run, lambda row: row["response"] == "On question 3 BAD" and ruling, "--review")
    asked = len(stand_in.calls)
    result = release(team)
    assert (result.status, result.report["run_id"], len(stand_in.calls)) == (status, run, asked)
    assert [each["label"] for each in rows(result, kind)[0]["candidate"]["rulings"]] == [ruling]
    assert team.reporting("report", run, "--revision", 1).status == 3
    assert ("If it has changed since" in (result.out / "summary.md").read_text()) == (status == 0)


def test_a_job_run_again_for_its_commit_gets_the_decision_that_reviewers_finished(team, stand_in):
    team.rubric["veto"] = True
    stand_in.models["bot2"] = adding("BAD", 3)
    run = release(team, "--commit", "abc").report["run_id"]
    label_sheet(team, run, lambda row: row["response"] == "On question 3 BAD" and "pass", "--review")
    assert team.reporting("revise", run).status == 0
    stand_in.models["bot2"] = adding("BAD", 4)
    again = release(team, "--commit", "abc")
    assert (again.status, again.report["run_id"]) == (0, run)
    assert release(team, "--commit", "abc").report["run_id"] != run


def test_a_changed_policy_is_a_new_release(team, stand_in):
    team.rubric["veto"] = True
    stand_in.models["bot2"] = adding("BAD", 3)
    waiting = release(team)
    assert team.reporting("revise", waiting.report["run_id"], "--suite", team.save_suite()).status == 2
    team.suite["release"]["jury_vetoes"] = "block"
    result = release(team)
    assert result.status == 1
    assert result.report["run_id"] != waiting.report["run_id"]
    assert result.report["pins"]["policy"] != waiting.report["pins"]["policy"]


def test_with_no_labels_it_asks_for_the_full_sample_and_revising_a_part_revises_it_all(team):
    del team.suite["calibration"]
    waiting = release(team)
    assert (waiting.status, waiting.rubric["calibration"]["sample"]) == (3, 40)
    candidate = waiting.report["release"]["parts"][1]["run_id"]
    label_sheet(team, candidate, lambda row: truth_of(row["response"]))
    result = team.reporting("revise", candidate)
    assert (result.status, result.report["run_id"], result.report["revision"]) == (
        0,
        waiting.report["run_id"],
        2,
    )


def test_fresh_labels_that_contradict_the_jury_stop_it_from_shipping(team, stand_in):
    team.write("labelled.jsonl", labelled(300))
    stand_in.models["bot2"] = adding("and something subtly wrong", *range(41))
    first = release(team)
    assert first.status == 0
    label_sheet(team, first.report["release"]["parts"][1]["run_id"], lambda row: "fail")
    result = team.reporting("revise", first.report["run_id"])
    assert (result.status, result.rubric["withheld"]) == (3, False)
    assert ("review", "jury") in kinds(result)
    candidate = first.report["release"]["parts"][1]["run_id"]
    assert f"--more --run {candidate}" in result.output
    assert len(label_sheet(team, candidate, lambda row: "fail", "--more")) == 30


def test_a_paused_release_is_review_and_goes_on_from_where_it_stopped(team, stand_in):
    stand_in.models["a"] = lambda call: error(401)
    paused = release(team)
    assert (paused.status, paused.report["state"], kinds(paused)) == (3, "paused", [("review", "unfinished")])
    assert not stand_in.calls_to("bot2")
    assert team.jurybox("verify", paused.out).status == 0
    stand_in.models["a"] = fair_judge
    assert release(team).status == 0
    assert len(stand_in.calls_to("bot")) == 40


def test_a_candidate_that_does_not_answer_a_veto_case_does_not_ship(team, stand_in):
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["[TODO]"], "veto": True}]
    stand_in.models["bot2"] = lambda call: error(400) if number_of(call) == 7 else echo_bot(call)
    result = release(team)
    assert (result.status, kinds(result)) == (3, [("review", "veto")])


@pytest.mark.parametrize("repeats", [1, 10])
def test_too_few_cases_do_not_ship_however_often_they_are_repeated(team, repeats):
    team.write(
        "cases.jsonl", [case | {"id": f"{case['id']}.{n}"} for n in range(repeats) for case in cases(8)]
    )
    result = release(team)
    assert (result.status, kinds(result)) == (3, [("review", "power")])


def test_finding_no_drop_in_too_few_cases_is_not_shown_as_a_pass(team):
    team.write("cases.jsonl", cases(3))
    out = release(team).out
    assert '<span class="badge open">Cannot tell' in (out / "report.html").read_text()
    assert "Cannot tell" in (out / "summary.md").read_text()
    assert '<skipped message="Cannot tell' in (out / "junit.xml").read_text()


def test_an_earlier_run_is_a_baseline_that_costs_no_calls_and_stays_as_it_was(team, stand_in):
    earlier = team.run()
    run = earlier.report["run_id"]
    team.write("cases.jsonl", [case | {"id": str(number)} for number, case in enumerate(reversed(cases(40)))])
    stand_in.models["bot"] = adding("BAD", *WORSE)
    result = release(team, "--baseline-run", run, "--candidate", "current")
    assert (result.status, len(rows(result, "newly_failing")), len(stand_in.calls_to("bot"))) == (1, 8, 80)
    assert team.reporting("report", run).report == earlier.report
    team.write("cases.jsonl", cases(50))
    lacking = release(team, "--baseline-run", run)
    assert (lacking.status, lacking.report["state"], kinds(lacking)) == (
        3,
        "finished",
        [("review", "undecided")],
    )
    assert release(team, "--baseline-run", "r0").status == 2


def test_two_recorded_files_are_compared(team):
    for name, bad in ("current", ()), ("next", WORSE):
        answers = [case | {"response": f"answer{' BAD' * (int(case['id']) in bad)}"} for case in cases(40)]
        team.suite["targets"][name] = {"recorded": team.write(f"{name}.jsonl", answers).name}
    del team.suite["cases"]
    assert [release(team).status, release(team, "--baseline", "next", "--candidate", "current").status] == [
        1,
        0,
    ]


def test_minimums_hold_for_a_plain_run_too(team):
    team.suite["release"]["rules"] = [{"rubric": "quality", "locale": "en", "min_pass_rate": 0.9}]
    for result in team.run(), release(team):
        assert (result.status, kinds(result)) == (1, [("block", "minimum")])
        assert "is 80%, below the minimum of 90%" in result.output
    team.suite["release"]["rules"][0]["min_pass_rate"] = 0.8
    assert team.run().status == 0


def test_the_cost_limit_counts_the_candidate_alone(team):
    team.suite["models"]["bot2"]["price"] = {"input": 100, "output": 0}
    team.suite["release"]["max_usd_per_case"] = 0.005
    result = release(team)
    assert (result.status, kinds(result)) == (1, [("block", "limit")])
    assert "is $0.01," in result.output


@pytest.mark.parametrize(
    ("policy", "options", "message"),
    [
        ({"rules": [{"rubric": "qualty", "min_pass_rate": 0.9}]}, [], "Did you mean 'quality'?"),
        ({"rules": [{"min_pass_rate": 90}]}, [], "as in 0.9 for 90%"),
        ({"rules": [{"min_win_rate": 0.6}]}, [], "mode: pairwise"),
        ({"rules": [{"rubric": "quality"}]}, [], "asks for nothing"),
        ({"rules": [{"locale": "German", "min_pass_rate": 0.9}]}, [], "Did you mean 'de'?"),
        ({"jury_vetoes": "ignore"}, [], "must be review or block"),
        ({"candidate": None}, [], "has no candidate"),
        ({}, ["--change", "promt"], "Did you mean 'prompt'?"),
    ],
)
def test_a_mistake_is_refused_before_any_call(team, stand_in, policy, options, message):
    team.suite["release"] |= policy
    result = release(team, *options)
    assert (result.status, stand_in.calls) == (2, [])
    assert message in result.output


def with_pairs(team, judge):
    team.suite["rubrics"].append(
        {"name": "better", "criteria": "Which is better?", "mode": "pairwise", "judges": ["b"]}
    )
    sides = [("fine GOOD", "plain", "a"), ("plain", "fine GOOD", "b")] * 10
    pairs = [
        {
            "input": f"earlier {n}",
            "response_a": a,
            "response_b": b,
            "locale": "en",
            "rubric": "better",
            "human": {"r1": won},
        }
        for n, (a, b, won) in enumerate(sides)
    ]
    team.write("labelled.jsonl", labelled() + pairs)
    team.stand_in.models["b"] = judge


def prefers_good(call):
    a, b = ("GOOD" in call.section(f"response-{side}") for side in "AB")
    return vote("tie" if a == b else "A" if a else "B")


def test_pairs_are_judged_blind_and_only_where_the_responses_differ_and_pass_the_checks(team, stand_in):
    with_pairs(team, prefers_good)
    team.suite["checks"] = [{"kind": "forbidden_text", "patterns": ["question 12 GOOD"]}]
    team.suite["release"]["rules"] = [{"min_win_rate": 0.6}]
    stand_in.models["bot2"] = adding("GOOD", *range(1, 13))
    result = release(team)
    counts = result.report["rubrics"][1]["counts"]
    assert (result.status, counts["passed"], counts["failed"], counts["stopped"]) == (0, 11, 0, 1)
    own = [call for call in stand_in.calls_to("b") if "earlier" not in call.section("input")]
    assert len(own) == 2 * 11
    assert not any(name in call.prompt for call in own for name in ("bot2", "current", "baseline"))
    assert team.jurybox("verify", result.out).status == 0
    losing = release(team, "--baseline", "next", "--candidate", "current")
    assert (losing.status, kinds(losing)[0]) == (1, ("block", "drop"))
    plain = team.run()
    assert (plain.status, plain.rubric["name"]) == (0, "quality")
    assert "leaves out better" in plain.output


def test_with_a_judge_that_always_prefers_the_first_answer_nothing_wins(team, stand_in):
    with_pairs(team, lambda call: vote("A"))
    stand_in.models["bot2"] = adding("GOOD", *range(41))
    result = release(team)
    assert (result.status, result.report["rubrics"][1]["counts"]["passed"]) == (3, 0)


def test_the_same_words_over_other_tool_calls_are_judged_and_not_tied(team, stand_in):
    def calling(tool):
        calls = [{"id": "1", "type": "function", "function": {"name": tool, "arguments": "{}"}}]
        return lambda call: completion(echo_bot(call), tool_calls=calls)

    with_pairs(team, prefers_good)
    stand_in.models |= {"bot": calling("book_GOOD"), "bot2": calling("cancel")}
    result = release(team)
    assert (result.status, result.report["rubrics"][1]["counts"]["failed"]) == (1, 40)


def test_a_sheet_for_the_latest_release_has_the_samples_of_all_its_runs(team, stand_in):
    with_pairs(team, prefers_good)
    stand_in.models["bot2"] = adding("GOOD", *range(41))
    release(team)
    assert team.jurybox("labels", "export", team.folder / "all.csv").status == 0
    assert {row["rubric"] for row in read_sheet(team.folder / "all.csv")} == {"quality", "better"}


def test_a_disputed_drop_is_settled_by_the_review_queue(team, stand_in):
    stand_in.models["a"] = lambda call: (
        vote("fail") if "odd" in call.section("response") else fair_judge(call)
    )
    stand_in.models["bot2"] = adding("odd", *WORSE[:6])
    blocked = release(team).report
    run, candidate = blocked["run_id"], blocked["release"]["parts"][1]["run_id"]
    overturned = [
        case | {"response": f"On {case['input']} odd", "human": {"r1": "pass"}} for case in cases(3)
    ]
    team.jurybox("labels", "import", team.write("overturned.jsonl", overturned), "--run", candidate)
    disputed = team.reporting("revise", run)
    assert (blocked["decision"], kinds(disputed)) == ("block", [("review", "drop")])
    assert [part["to_review"] for part in disputed.report["release"]["parts"]] == [6, 3]
    assert team.jurybox("verify", disputed.out).status == 0
    label_sheet(team, run, lambda row: "pass", "--review")
    assert team.reporting("revise", run).status == 0


def test_labelling_the_small_sample_does_not_leave_the_rate_to_ten_labels(team):
    team.suite["release"]["rules"] = [{"min_pass_rate": 0.8}]
    for count in 40, 45, 50:  # each draws another sample
        team.write("cases.jsonl", cases(count))
        candidate = release(team).report["release"]["parts"][1]["run_id"]
        label_sheet(team, candidate, lambda row: truth_of(row["response"]))
        result = team.reporting("revise", candidate)
        assert (result.status, result.rubric["method"]) == (0, "error_rates")


def test_a_drop_over_all_locales_is_in_every_file(team, stand_in):
    team.write("cases.jsonl", [case | {"locale": ("en", "de")[n % 2]} for n, case in enumerate(cases(80))])
    team.suite["pool_locales"] = True
    assert release(team).status == 0
    stand_in.models["bot2"] = adding("BAD", *WORSE)
    result = release(team)
    assert (result.status, team.jurybox("verify", result.out).status) == (1, 0)
    for name in "report.html", "summary.md", "junit.xml":
        assert "quality over all locales" in (result.out / name).read_text()


def test_a_release_may_spend_its_whole_cap_on_one_of_its_runs(team):
    for name, model in team.suite["models"].items():
        model.update(price={"input": 100 * (name == "bot2"), "output": 0}, concurrency=1)
    result = release(team, "--max-spend", 0.45)
    assert (result.report["decision"], result.report["cost"]["usd"]) == ("ship", pytest.approx(0.4))
