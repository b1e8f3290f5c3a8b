from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, fisher_exact

from jurybox_core.agreement import PassFailTable, agreement, reviewer_agreement
from jurybox_core.gate import Objection, Rules, gate, labels_to_settle, standing
from jurybox_core.jury import human_truth, majority, votes_to_ask
from jurybox_core.rates import Stratum, error_corrected_rate, stratified_rate
from jurybox_core.sampling import random_stretch
from jurybox_core.scale import Scale

SCALE = Scale()
THREE = Scale(("good", "vague", "wrong"), frozenset({"good"}))
TRUTHS = ["pass"] * 14 + ["fail"] * 6
quick = settings(derandomize=True, max_examples=100, deadline=None)


def wrong_at(*rows):
    return [{"pass": "fail", "fail": "pass"}[t] if row in rows else t for row, t in enumerate(TRUTHS)]


@pytest.mark.parametrize("votes", list(permutations(["pass", None, "fail"])))
def test_a_silent_juror_cannot_let_list_order_decide(votes):
    assert majority(votes) is None


def test_one_vote_of_three_is_no_majority():
    assert majority(["pass", None, None]) is None


def test_reviewers_who_tie_are_unresolved_until_adjudicated():
    assert human_truth(["pass", "fail"]) is None
    assert human_truth(["pass", "pass", "fail"], adjudicated="fail") == "fail"


@quick
@given(st.lists(st.sampled_from([*THREE.options, None]), min_size=1, max_size=6))
def test_lean_asking_gives_the_whole_panels_verdict(votes):
    asked = []
    while more := votes_to_ask(asked, len(votes)):
        asked = votes[: len(asked) + more]
    assert majority(asked + [None] * (len(votes) - len(asked))) == majority(votes)


def test_lean_asking_spares_the_third_juror_when_two_agree():
    assert [votes_to_ask(votes, 3) for votes in ([], ["pass"] * 2, ["pass", "fail"])] == [2, 0, 1]


@pytest.mark.parametrize(
    ("truths", "votes", "objection"),
    [
        (TRUTHS, TRUTHS, None),
        (TRUTHS, [None] * 2 + TRUTHS[2:], None),
        (TRUTHS, [None] * 3 + TRUTHS[3:], Objection.TOO_FEW_ANSWERS),
        (TRUTHS, [None] * 20, Objection.TOO_FEW_ANSWERS),
        (TRUTHS[-9:], TRUTHS[-9:], Objection.TOO_FEW_LABELS),
        (["pass"] * 20, ["pass"] * 20, Objection.NO_FAILING_LABELS),
        (["fail"] * 20, ["fail"] * 20, Objection.NO_PASSING_LABELS),
        (TRUTHS, ["pass"] * 20, Objection.LOW_MACRO_F1),
        (TRUTHS, wrong_at(0, 1, 2, 14, 15, 16), Objection.NO_BETTER_THAN_CHANCE),
    ],
)
def test_the_gate_names_its_objection(truths, votes, objection):
    assert standing(SCALE, truths, votes, Rules()).objection is objection


def test_a_macro_f1_at_the_threshold_is_not_above_it():
    truths, votes = ["pass", "fail"] * 10, ["pass", "pass", "fail", "fail"] * 5
    assert standing(SCALE, truths, votes, Rules(paper=True)).objection is Objection.LOW_MACRO_F1


def test_swapping_the_two_bad_options_lowers_macro_f1():
    truths = ["good"] * 10 + ["vague"] * 5 + ["wrong"] * 5
    swapped = ["good"] * 10 + ["wrong"] * 5 + ["vague"] * 5
    assert agreement(THREE, truths, swapped).macro_f1 == pytest.approx(1 / 3)


def test_an_option_that_no_reviewer_used_is_not_averaged_in():
    truths = ["good"] * 5 + ["wrong"] * 5
    assert agreement(THREE, truths, truths).macro_f1 == 1


def test_kappa_is_absent_when_everyone_always_says_the_same():
    assert agreement(SCALE, ["pass"] * 20, ["pass"] * 20).kappa is None


@quick
@given(st.tuples(*[st.integers(1, 30)] * 4))
def test_the_test_against_chance_is_fishers(cells):
    expected = fisher_exact([cells[:2], cells[2:]], alternative="greater").pvalue
    assert PassFailTable(*cells).p_value() == pytest.approx(expected)


def test_one_strong_judge_sits_alone_when_two_weaker_ones_would_outvote_it():
    votes = {"strong": TRUTHS, "b": wrong_at(0, 14), "c": wrong_at(0, 14)}
    outcome = gate(SCALE, TRUTHS, votes, Rules())
    assert (outcome.panel, outcome.eligible) == (["strong"], ["strong", "b", "c"])
    assert gate(SCALE, TRUTHS, votes, Rules(paper=True)).panel == ["strong", "b", "c"]


@pytest.mark.parametrize("names", list(permutations("abc")))
def test_the_larger_panel_wins_a_tie_whatever_the_order_of_the_judges(names):
    assert gate(SCALE, TRUTHS, dict.fromkeys(names, TRUTHS), Rules()).panel == ["a", "b", "c"]


def test_the_labels_asked_for_would_settle_a_promising_judge():
    votes = wrong_at(0, 1, 2, 14, 15, 16)
    more = labels_to_settle(SCALE, TRUTHS, gate(SCALE, TRUTHS, {"j": votes}, Rules()))
    copies = 1 + -(-more // len(TRUTHS))
    assert standing(SCALE, TRUTHS * copies, votes * copies, Rules()).objection is None
    assert labels_to_settle(SCALE, TRUTHS, gate(SCALE, TRUTHS, {"j": ["pass"] * 20}, Rules())) is None


def test_alpha_allows_for_chance():
    # 8 labels, 4 of each; 4 of them sit beside an equal label. Chance is 24/56.
    measured = reviewer_agreement([["a", "a"], ["b", "b"], ["a", "b"], ["a"], ["b", "a"]])
    assert (measured.items, measured.share) == (4, 0.5)
    assert measured.alpha == pytest.approx((0.5 - 24 / 56) / (1 - 24 / 56))
    assert reviewer_agreement([["a", "a"]]).alpha is None
    assert reviewer_agreement([["a"]]) is None


def test_a_fully_labelled_run_has_its_own_rate_and_the_jeffreys_interval():
    rate = stratified_rate([Stratum(30, 20, 2, 8, 0), Stratum(10, 1, 9)])
    assert rate.value == 29 / 40
    assert (rate.low, rate.high) == pytest.approx(beta.interval(0.95, 29.5, 11.5), abs=0.005)


def test_labels_chosen_for_a_vote_do_not_speak_for_other_rows():
    plain = stratified_rate([Stratum(1000, 45, 5)])
    reviewed = stratified_rate([Stratum(1000, 45, 5, other_fails=20)])
    assert reviewed.value == plain.value == 0.9


def test_undecided_rows_widen_the_interval_instead_of_being_dropped():
    rate = stratified_rate([Stratum(50, 50, 0), Stratum(50)])
    assert rate.low < 0.55
    assert rate.high > 0.95


def test_a_lenient_jurys_rate_is_corrected_downwards():
    lenient = PassFailTable(true_passes=40, false_fails=0, false_passes=10, true_fails=10)
    assert error_corrected_rate(Stratum(90), Stratum(10), Stratum(), lenient).value == pytest.approx(0.8)


strata = st.tuples(*[st.integers(0, 40)] * 5).map(lambda counts: Stratum(sum(counts) + 1, *counts[:4]))


@quick
@given(strata, strata, strata)
def test_a_rate_lies_in_its_interval_and_agrees_with_the_known_rows(passed, failed, undecided):
    parts = [passed, failed, undecided]
    rows, known = sum(part.rows for part in parts), sum(part.known_passes for part in parts)
    for rate in stratified_rate(parts), error_corrected_rate(*parts, PassFailTable(9, 1, 2, 8)):
        assert 0 <= rate.low <= rate.value <= rate.high <= 1
        assert known - 1e-9 <= rate.value * rows <= known + sum(part.unlabelled for part in parts) + 1e-9


@pytest.mark.parametrize(
    ("rows", "stretch"),
    [
        ("s" * 20, 20),
        ("s" * 4 + "." * 16, 4),
        ("s." + "s" * 18, 20),
        ("s" * 12 + "....s...", 12),
        ("s...s..s....s.......", 0),
        ("ee" + "." * 18, 0),
        ("e" * 20 + "e..", 20),
        ("s" * 20 + "esees..e", 25),
    ],
)
def test_labels_are_random_only_along_a_nearly_unbroken_start_of_the_order(rows, stretch):
    """s is labelled from the sheet, and e elsewhere. The sample has 20 rows."""
    assert random_stretch([row != "." for row in rows], [row == "s" for row in rows], 20) == stretch


def test_a_stratum_that_the_sample_missed_counts_as_the_jury_said_and_widens_the_interval():
    rate = stratified_rate([Stratum(970, 50, 0, presumed=1), Stratum(30, presumed=0)])
    assert rate.value == 0.97
    assert rate.high > 0.99
