"""Blind pairs in a release."""

import asyncio
from collections import Counter

import pytest

from jurybox.records import read_records, write_records
from jurybox.records.pairs import turned_round
from jurybox_proto.record_pb2 import Record
from tests.support.pairs import PROBE_CALLS, better_of, labelled_pairs, pair_judge, shown
from tests.support.stand_in import error, vote
from tests.support.team import cases, fill_sheet, labelled, read_sheet
from tests.support.waiting import wait_until


def export(team, result, name, *options):
    run = result.report["release"]["parts"][-1]["run_id"]
    exported = team.jurybox("labels", "export", team.folder / name, "--run", run, *options)
    assert exported.status == 0, exported.output
    return team.folder / name


def on_question(number, reply):
    return lambda call: reply(call) if call.section("input") == f"question {number}" else pair_judge(call)


def test_each_pair_is_judged_blind_in_both_orders_and_identical_ones_not_at_all(rivals, stand_in):
    result = rivals.release()
    counts, calls = result.rubric["counts"], stand_in.calls_to("a")
    assert [counts[name] for name in ("passed", "failed", "not_applicable", "conflicts")] == [4, 1, 15, 0]
    assert result.rubric["pass_rate"]["value"] == pytest.approx(0.8)
    assert len(calls) == 2 * (20 + PROBE_CALLS + 18)
    assert Counter(map(shown, calls)) == Counter(shown(call)[::-1] for call in calls)
    for name in ("bot", "current", "baseline", "candidate"):
        assert not any(name in call.last_message for call in calls)
    rivals.release("--fresh")
    assert len(stand_in.calls_to("a")) == len(calls)


@pytest.mark.parametrize("gate", ["standard", "paper"])
def test_with_a_judge_that_always_prefers_the_first_answer_nothing_wins(rivals, stand_in, gate):
    stand_in.models["a"], rivals.suite["gate"] = lambda call: vote("A"), gate
    result = rivals.release()
    counts, card = result.rubric["counts"], result.judges["a"]
    assert (counts["passed"], counts["failed"], result.status) == (0, 0, 3)
    assert (card["eligible"], card["position_consistency"], card["first_position_share"]) == (False, 0, 1)


def test_a_seated_judges_conflicts_are_ties_that_go_to_review(rivals, stand_in):
    stand_in.models["a"] = lambda call: pair_judge(call) if "earlier" in call.section("input") else vote("A")
    result = rivals.release()
    counts = result.rubric["counts"]
    assert [counts[name] for name in ("passed", "failed", "not_applicable", "conflicts")] == [0, 0, 20, 18]
    assert len(read_sheet(export(rivals, result, "review.csv", "--review"))) == 18


def test_an_error_in_one_order_is_unscored_and_only_that_order_is_asked_again(rivals, stand_in):
    stand_in.models["a"] = on_question(7, lambda call: error(400) if "BAD" in shown(call)[0] else vote("A"))
    counts = rivals.release().rubric["counts"]
    assert (counts["unscored"], counts["failed"], counts["not_applicable"]) == (1, 0, 15)
    stand_in.models["a"] = pair_judge
    stand_in.calls.clear()
    assert (rivals.release("--fresh").rubric["counts"]["failed"], len(stand_in.calls_to("a"))) == (1, 1)


def test_versions_that_answer_alike_need_no_jury(rivals, stand_in):
    stand_in.models["bot2"] = stand_in.models["bot"]
    del rivals.suite["calibration"]
    rubric = rivals.release().rubric
    assert (rubric["withheld"], rubric["counts"]["undecided"], stand_in.calls_to("a")) == (False, 0, [])
    assert rubric["calibration"]["sample"] == 0


def test_a_crash_repeats_only_the_calls_in_flight(rivals, stand_in):
    async def slow(call):
        await asyncio.sleep(0.01)
        return pair_judge(call)

    stand_in.models["a"], rivals.suite["models"]["a"]["concurrency"] = slow, 2
    first = rivals.start("release", rivals.save_suite(), "--out", rivals.folder / "first")
    wait_until(lambda: len(stand_in.calls_to("a")) > 15)
    first.kill()
    first.communicate()
    assert rivals.release().judges["a"]["seated"]
    assert len(stand_in.calls_to("a")) <= 2 * (20 + PROBE_CALLS + 18) + 2


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx", "sheet.jsonl"])
def test_an_import_turns_back_the_pairs_that_were_labelled_the_other_way_round(rivals, stand_in, name):
    rivals.write("cases.jsonl", cases(30, bad_every=2))
    stand_in.models["bot2"] = lambda call: (
        "So, fine" if "BAD" in call.last_message else f"So, {call.last_message} BAD"
    )
    del rivals.suite["calibration"]
    sheet = export(rivals, rivals.release(), name)
    rows = [turned_round(row) if n % 3 else row for n, row in enumerate(read_records(sheet))]
    for row in rows:
        row.human["anna"] = better_of(row.response_a, row.response_b).upper()
    write_records(sheet, [Record(item=rows[0].item, input="q", human={"anna": "a"})])
    assert "which way round" in " ".join(rivals.jurybox("labels", "import", sheet).output.split())
    write_records(sheet, rows)
    assert rivals.jurybox("labels", "import", sheet).status == 0
    result = rivals.release()
    assert (result.rubric["counts"]["human"], result.judges["a"]["accuracy"]) == (30, 1)


def test_a_heuristic_prefers_the_higher_score_and_length_is_caught_by_padding(rivals):
    rivals.suite["judges"] = {"long": {"heuristic": "length"}, "words": {"heuristic": "question_overlap"}}
    rivals.rubric["judges"] = ["long", "words"]
    sides = [("No.", f"On earlier question {n}.")[:: 1 if n % 2 else -1] for n in range(20)]
    rows = [
        row | {"response_a": a, "response_b": b, "human": "b" if a == "No." else "a"}
        for row, (a, b) in zip(labelled_pairs(), sides, strict=True)
    ]
    rivals.write("labelled.jsonl", rows)
    cards = rivals.release().judges
    assert [(cards[name]["accuracy"], cards[name]["eligible"]) for name in ("long", "words")] == [
        (1, False),
        (1, True),
    ]


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"veto": True}, "veto"),
        ({"options": ["pass", "fail"]}, "options"),
        ({"passing": ["a"]}, "passing"),
        ({"descriptions": {"b": "The new version is better."}}, "descriptions.b"),
        ({"anchors": [{"option": "a", "example": "x"}]}, "anchors"),
        ({"judges": ["strict"]}, "judges[0]"),
    ],
)
def test_settings_that_make_no_sense_for_pairs_are_refused(rivals, settings, key):
    rivals.suite["judges"] = {"strict": {"heuristic": "length", "threshold": 5}}
    rivals.rubric.update(settings)
    result = rivals.release()
    assert (result.status, f"rubrics[0].{key}" in result.output) == (2, True), result.output


def test_a_label_never_crosses_between_pairs_and_single_responses(rivals, stand_in):
    rivals.write("labelled.jsonl", labelled(rubric="better", human="a"))
    assert "better compares pairs" in rivals.release().output
    rivals.rubric.update(mode="response", options=["a", "b", "tie"])
    del rivals.suite["calibration"]
    stand_in.models["a"] = lambda call: vote("a")
    sheet = rivals.run().out / "to-label.csv"
    rows = list(read_records(sheet))
    for row in rows:
        row.human["anna"] = "b" if "BAD" in row.response else "a"
    write_records(sheet, rows)
    assert rivals.jurybox("labels", "import", sheet).status == 0
    rivals.rubric["mode"], stand_in.models["a"] = "pairwise", pair_judge
    assert rivals.release().rubric["calibration"]["labelled"] == 0


def test_a_sheet_shows_pairs_either_way_round_and_its_import_turns_them_back(rivals):
    del rivals.suite["calibration"]
    run, path = rivals.release().report["run_id"], rivals.folder / "sheet.csv"
    rivals.jurybox("labels", "export", path)
    sheet = fill_sheet(path, lambda row: "a" if row["response_a"].startswith("So,") else "b")
    assert 4 <= [row["human.reviewer"] for row in sheet].count("a") <= len(sheet) - 4
    assert rivals.jurybox("labels", "import", path).status == 0
    counts = rivals.reporting("revise", run).rubric["counts"]
    assert (counts["passed"], counts["failed"]) == (len(sheet), 0)
