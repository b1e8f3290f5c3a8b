"""Seeded simulations of the rules. Run with -s to see the figures that docs/statistics.md gives."""

import random
from statistics import mean

import pytest
from scipy.stats import binomtest

from jurybox_core.agreement import PassFailTable, macro_f1
from jurybox_core.gate import Rules, gate, jury_verdicts, standing
from jurybox_core.jury import human_truth
from jurybox_core.rates import Stratum, can_correct, error_corrected_rate, stratified_rate
from jurybox_core.scale import Scale
from tests.support.reference import reference_rows

SCALE = Scale()


def draw(chance, generator):
    return "pass" if generator.random() < chance else "fail"


def eligible_share(pass_rate, passes_passes, passes_fails, rules, trials):
    generator = random.Random(1)
    eligible = 0
    for _ in range(trials):
        truths = [draw(pass_rate, generator) for _ in range(50)]
        votes = [draw(passes_passes if truth == "pass" else passes_fails, generator) for truth in truths]
        eligible += standing(SCALE, truths, votes, rules).objection is None
    print(f"\nbot {pass_rate}, judge {passes_passes}/{passes_fails}, {rules}: {eligible / trials:.1%}")
    return eligible / trials


@pytest.mark.parametrize(("pass_rate", "leniency"), [(0.5, 0.5), (0.8, 0.8), (0.8, 0.5)])
def test_a_judge_that_ignores_the_response_is_rarely_eligible(pass_rate, leniency):
    assert eligible_share(pass_rate, leniency, leniency, Rules(), trials=1000) <= 0.05


def test_the_papers_rule_alone_lets_such_a_judge_in_often():
    assert eligible_share(0.8, 0.8, 0.8, Rules(paper=True), trials=300) >= 0.3


@pytest.mark.parametrize("pass_rate", [0.5, 0.7, 0.85])
def test_a_good_judge_is_usually_eligible(pass_rate):
    assert eligible_share(pass_rate, 0.9, 0.2, Rules(), trials=500) >= 0.9


def strata_of(verdicts, truths, sample):
    strata = {verdict: Stratum(rows=verdicts.count(verdict)) for verdict in ("pass", "fail", None)}
    strata["pass"].presumed, strata["fail"].presumed = 1, 0
    for row in sample:
        strata[verdicts[row]].random_passes += truths[row] == "pass"
        strata[verdicts[row]].random_fails += truths[row] == "fail"
    return list(strata.values())


def picked(votes, rows):
    return {judge: [cast[row] for row in rows] for judge, cast in votes.items()}


def test_fifty_labels_of_mtrag_give_a_narrower_interval_that_still_holds_the_rate():
    rows = [row for row in reference_rows("mtrag") if human_truth(row["human"].values())]
    truths = [human_truth(row["human"].values()) for row in rows]
    votes = {judge: [row["judges"][judge] for row in rows] for judge in rows[0]["judges"]}
    reviewers_rate = truths.count("pass") / len(truths)
    generator = random.Random(2)
    held, widths, wilson_widths = [], [], []
    for _ in range(600):
        sample = generator.sample(range(len(rows)), 50)
        labels = [truths[row] for row in sample]
        panel = gate(SCALE, labels, picked(votes, sample), Rules()).panel
        verdicts = jury_verdicts(votes, panel) if panel else [None] * len(rows)
        rate = stratified_rate(strata_of(verdicts, truths, sample))
        wilson = binomtest(labels.count("pass"), 50).proportion_ci(method="wilson")
        held.append(rate.low <= reviewers_rate <= rate.high)
        widths.append(rate.high - rate.low)
        wilson_widths.append(wilson.high - wilson.low)
    narrower = 1 - mean(widths) / mean(wilson_widths)
    print(f"\nheld {mean(held):.1%}, {narrower:.1%} narrower than Wilson")
    assert mean(held) >= 0.93
    assert narrower >= 0.10


@pytest.mark.parametrize(("pass_rate", "cases"), [(0.6, 60), (0.85, 300), (0.97, 300), (0.85, 5000)])
def test_error_rates_from_another_set_give_an_interval_that_holds_the_rate(pass_rate, cases):
    generator = random.Random(3)

    def judged(truths):
        return [draw(0.9 if truth == "pass" else 0.2, generator) for truth in truths]

    held = []
    for _ in range(300):
        curated = ["pass"] * 35 + ["fail"] * 15
        table = PassFailTable.of(SCALE, curated, judged(curated))
        verdicts = judged([draw(pass_rate, generator) for _ in range(cases)])
        assert can_correct(table)
        rate = error_corrected_rate(*strata_of(verdicts, [], []), table)
        held.append(rate.low <= pass_rate <= rate.high)
    print(f"\nbot {pass_rate}, {cases} cases: held {mean(held):.1%}")
    assert mean(held) >= 0.92


def test_choosing_the_panel_beats_seating_every_judge_on_llmbar():
    scale = Scale(("a", "b"), frozenset("a"))
    rows = reference_rows("llmbar")
    truths = [row["human"]["authors"] for row in rows]
    judges = [judge for judge in rows[0]["judges"] if judge.endswith("/rules")]
    votes = {judge: [scale.match(row["judges"][judge]["ab"] or "") for row in rows] for judge in judges}
    generator = random.Random(4)
    chosen, everyone = [], []
    for _ in range(40):
        order = generator.sample(range(len(rows)), len(rows))
        sample, rest = order[:50], order[50:]
        for rules, scores in (Rules(), chosen), (Rules(paper=True), everyone):
            panel = gate(scale, [truths[row] for row in sample], picked(votes, sample), rules).panel
            verdicts = jury_verdicts(picked(votes, rest), panel)
            scores.append(macro_f1(scale, [truths[row] for row in rest], verdicts))
    print(f"\nchosen panel {mean(chosen):.2f}, the paper's {mean(everyone):.2f}")
    assert mean(chosen) >= mean(everyone) + 0.1
