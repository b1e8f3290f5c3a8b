"""Planted failures."""

import random
from collections import defaultdict

import pytest

from jurybox_core.gate import Rules, gate
from jurybox_core.rates import Stratum, stratified_rate
from jurybox_core.scale import Scale
from tests.support.team import cases, fill_sheet, read_sheet


@pytest.fixture
def flawless(author):
    """A run of a bot that never fails, withheld for that once its sample is labelled."""
    author.suite |= {"cases": author.write("own.jsonl", cases(100, bad_every=999)).name, "calibration": None}
    sheet = author.run().out / "to-label.csv"
    fill_sheet(sheet)
    author.jurybox("labels", "import", sheet)
    return author.run()


def plant(team, *options):
    result = team.jurybox("labels", "plant", team.save_suite(), team.folder / "mixed.csv", *options)
    assert result.status == 0, result.output
    return team.folder / "mixed.csv"


def test_planted_failures_seat_a_good_judge_and_leave_the_rate_alone(author, flawless):
    assert flawless.rubric["withheld"]
    assert "jurybox labels plant" in flawless.output
    sheet = plant(author)
    fill_sheet(sheet)
    assert author.jurybox("labels", "import", sheet).status == 0
    revised = author.reporting("revise")
    assert (revised.status, revised.judges["a"]["seated"]) == (0, True)
    assert revised.judges["a"]["planted_failures"] == {"caught": 10, "total": 10}
    rubric = revised.rubric
    assert (rubric["pass_rate"]["value"], rubric["counts"]["cases"], rubric["calibration"]["random"]) == (
        1,
        100,
        60,
    )


def test_nothing_on_the_sheet_tells_planted_rows_from_real_ones(author, flawless, stand_in):
    rows = read_sheet(plant(author))
    planted = ["BAD" in row["response"] for row in rows]
    assert (sum(planted), len(rows), len({row["input"] for row in rows})) == (10, 20, 20)
    assert (
        len(
            {
                tuple(
                    value
                    for column, value in row.items()
                    if column not in ("input", "response", "context", "item")
                )
                for row in rows
            }
        )
        == 1
    )
    assert [row["item"].rpartition("-")[2] for row in rows] == list(map(str, range(20)))
    assert len({call.last_message.splitlines()[0] for call in stand_in.calls_to("writer")}) == 6


def test_with_two_rubrics_a_rewrite_stands_under_the_same_rubrics_as_a_real_response(author):
    author.suite |= {"cases": author.write("own.jsonl", cases(100, bad_every=999)).name, "calibration": None}
    author.suite["rubrics"].append(author.rubric | {"name": "tone"})
    sample = {row["input"] for row in read_sheet(author.run().out / "to-label.csv")}
    by_question = defaultdict(list)
    for row in fill_sheet(plant(author)):
        by_question[row["input"]].append(row)
    for rows in by_question.values():
        assert sorted(row["rubric"] for row in rows) == ["quality", "tone"]
        assert rows[0]["response"] == rows[1]["response"]
    real = {question for question, rows in by_question.items() if "BAD" not in rows[0]["response"]}
    assert (real, len(by_question)) == (sample, 50 + 20)
    assert author.jurybox("labels", "import", author.folder / "mixed.csv").status == 0
    assert [rubric["calibration"]["random"] for rubric in author.run().report["rubrics"]] == [50, 50]


@pytest.mark.parametrize(
    ("size", "message"),
    [(12, "room for only 6 of 10"), (2, "with 1 planted response among"), (1, "Nothing was planted")],
)
def test_a_small_run_gets_fewer_planted_and_never_an_original_beside_its_rewrite(author, size, message):
    author.suite |= {"cases": author.write("own.jsonl", cases(size, bad_every=999)).name, "calibration": None}
    in_order = [row["input"] for row in read_sheet(author.run().out / "to-label.csv")]
    sheet = author.folder / "mixed.csv"
    assert message in author.golden("labels", "plant", sheet).output
    rows = read_sheet(sheet) if sheet.exists() else []
    assert len({row["input"] for row in rows}) == len(rows) == size // 2 * 2
    assert {row["input"] for row in rows if "BAD" not in row["response"]} == set(in_order[: size // 2])


def test_only_the_reviewers_labels_count(author, flawless):
    sheet = plant(author)
    assert author.reporting("revise").rubric["calibration"]["labelled"] == 50
    fill_sheet(sheet, lambda row: "pass")
    author.jurybox("labels", "import", sheet)
    rubric = author.reporting("revise").rubric
    assert (rubric["calibration"]["labelled"], rubric["calibration"]["failing"], rubric["withheld"]) == (
        70,
        0,
        True,
    )


def test_before_the_sample_is_labelled_the_planted_failures_go_among_it(author):
    author.suite |= {"cases": author.write("own.jsonl", cases(100, bad_every=999)).name, "calibration": None}
    author.run()
    assert len(fill_sheet(plant(author))) == 60
    author.jurybox("labels", "import", author.folder / "mixed.csv")
    assert author.run().status == 0


def test_nothing_is_paid_for_where_there_are_enough_failures(author, stand_in):
    author.suite |= {"cases": author.write("own.jsonl", cases(40, bad_every=2)).name, "calibration": None}
    fill_sheet(author.run().out / "to-label.csv")
    author.jurybox("labels", "import", author.folder / "out1/to-label.csv")
    author.run()
    assert not plant(author).exists()
    assert stand_in.calls_to("writer") == []


def test_in_simulation_a_bot_that_is_right_99_percent_of_the_time_gets_a_good_judge_seated():
    """The judge gets 90% of passes and 80% of failures right, and reviewers fail 80% of what is planted."""

    generator, scale = random.Random(5), Scale()

    def drawn(count, chance):
        return ["pass" if generator.random() < chance else "fail" for _ in range(count)]

    def judged(truths):
        return [drawn(1, 0.9 if truth == "pass" else 0.2)[0] for truth in truths]

    seated, rates = {"without": 0, "with": 0}, []
    for _ in range(300):
        truths, planted = drawn(1000, 0.99), drawn(10, 0.2)
        votes = judged(truths)
        seated["without"] += bool(gate(scale, truths[:60], {"judge": votes[:60]}, Rules()).panel)
        seated["with"] += bool(
            gate(scale, truths[:60] + planted, {"judge": votes[:60] + judged(planted)}, Rules()).panel
        )
        sample = list(zip(votes[:60], truths[:60], strict=True))
        strata = [
            Stratum(votes.count(vote), sample.count((vote, "pass")), sample.count((vote, "fail")))
            for vote in scale.options
        ]
        rates.append(stratified_rate(strata))
    average = sum(rate.value for rate in rates) / len(rates)
    held = sum(rate.low <= 0.99 <= rate.high for rate in rates) / len(rates)
    print(
        f"\nseated {seated['without'] / 300:.0%} without, "
        f"{seated['with'] / 300:.0%} with; rate {average:.3f}, held {held:.0%}"
    )
    assert seated["without"] / 300 < 0.2
    assert seated["with"] / 300 > 0.9
    assert average == pytest.approx(0.99, abs=0.004)
    assert held >= 0.93
