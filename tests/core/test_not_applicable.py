"""A label that neither passes nor fails, in the gate and in the rate."""

import numpy as np
import pytest

from jurybox_aggregator.tally import Kind, Outcome, Tally
from jurybox_core.agreement import PassFailTable, agreement
from jurybox_core.gate import Objection, Rules, standing
from jurybox_core.scale import CLAIM_SCALE, NOT_APPLICABLE
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN, ITEM_STATUS_JURY

TRUTHS = ["pass"] * 6 + ["fail"] * 6
PERFECT = PassFailTable(true_passes=50, true_fails=50)


def test_said_of_an_item_that_reviewers_decided_it_is_a_miss_and_in_no_cell():
    measured = agreement(CLAIM_SCALE, TRUTHS, ["pass"] * 6 + ["fail"] * 3 + [NOT_APPLICABLE] * 3)
    assert measured.macro_f1 == pytest.approx((1 + 2 / 3) / 2)
    assert measured.table == PassFailTable(true_passes=6, true_fails=3)


@pytest.mark.parametrize(
    ("truths", "votes", "objection"),
    [
        (
            TRUTHS + [NOT_APPLICABLE] * 30,
            ["pass"] * 12 + [NOT_APPLICABLE] * 30,
            Objection.NO_BETTER_THAN_CHANCE,
        ),
        (TRUTHS + [NOT_APPLICABLE] * 30, [NOT_APPLICABLE] * 42, Objection.NO_BETTER_THAN_CHANCE),
        (["pass"] * 10 + [NOT_APPLICABLE] * 10, None, Objection.NO_FAILING_LABELS),
        (["pass", "fail"] * 4 + [NOT_APPLICABLE] * 10, None, Objection.TOO_FEW_LABELS),
        ([*TRUTHS, NOT_APPLICABLE], None, None),
    ],
)
def test_spotting_what_is_not_applicable_earns_no_seat(truths, votes, objection):
    assert standing(CLAIM_SCALE, truths, votes or truths, Rules(min_macro_f1=0.1)).objection is objection


def kind(verdict, label=None, random=True):
    status = ITEM_STATUS_HUMAN if label else ITEM_STATUS_JURY
    return Kind(status, False, label or verdict, verdict, label if random else None, False)


def test_without_random_labels_the_jurys_word_is_taken_until_a_reviewer_says_otherwise():
    tally = Tally({kind(Outcome.PASSED): 30, kind(Outcome.FAILED): 10, kind(Outcome.NOT_APPLICABLE): 60})
    rate, method = tally.pass_rate(PERFECT)
    assert (rate.value, method, tally.raw_jury_rate()) == (0.75, "error_rates", 0.75)
    tally[kind(Outcome.NOT_APPLICABLE, Outcome.FAILED, random=False)] = 10
    assert tally.pass_rate(PERFECT)[0].value == 0.6


@pytest.mark.parametrize("label", [None, Outcome.NOT_APPLICABLE])
def test_a_rubric_that_applies_to_nothing_has_no_rate(label):
    tally = Tally({kind(Outcome.NOT_APPLICABLE): 60, kind(Outcome.NOT_APPLICABLE, label): 20})
    assert (tally.pass_rate(PERFECT), tally.raw_jury_rate()) == ((None, ""), None)


def test_random_labels_correct_for_a_jury_that_calls_failures_not_applicable():
    outcomes = Outcome.PASSED, Outcome.FAILED, Outcome.NOT_APPLICABLE
    shares = np.array([0.56, 0.24, 0.2])
    verdict_given_truth = np.array([[0.9, 0.05, 0.05], [0.1, 0.5, 0.4], [0.15, 0.05, 0.8]])
    cells = [(verdict, truth) for truth in outcomes for verdict in outcomes]
    generator, rates, raw_rates = np.random.default_rng(1), [], []
    for _ in range(100):
        drawn = generator.choice(9, 500, p=(shares[:, None] * verdict_given_truth).ravel())
        tally = Tally(kind(*cells[cell][: 2 if row < 50 else 1]) for row, cell in enumerate(drawn))
        rates.append(tally.pass_rate(PERFECT)[0])
        raw_rates.append(tally.raw_jury_rate())
    assert np.mean([rate.value for rate in rates]) == pytest.approx(0.7, abs=0.02)
    assert sum(rate.low <= 0.7 <= rate.high for rate in rates) >= 90
    assert np.mean(raw_rates) > 0.75
