"""Run with -s to see the figures that docs/statistics.md gives for samples that grow."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_core.agreement import PassFailTable
from jurybox_core.steps import SIGNIFICANCE, look_numbers, take_looks

STEP, STEPS = 50, 10


def record(generator, pass_rate, passes_passes, passes_fails, labels):
    """The judge's table after each label."""
    cells, tables = [0, 0, 0, 0], []
    for _ in range(labels):
        passes = generator.random() < pass_rate
        voted_pass = generator.random() < (passes_passes if passes else passes_fails)
        cells[2 * (not passes) + (not voted_pass)] += 1
        tables.append(PassFailTable(*cells))
    return tables


def share(admitted, *judge, trials=500, labels=STEP * STEPS):
    generator = random.Random(5)
    found = sum(admitted(record(generator, *judge, labels)) for _ in range(trials)) / trials
    print(f"\n{admitted.__name__}, bot and judge {judge}, {labels} labels: {found:.1%}")
    return found


def in_steps(tables):
    return take_looks(tables[STEP - 1 :: STEP]).beat_chance


def at_five_percent_every_ten_labels(tables):
    return any(table.p_value() <= SIGNIFICANCE for table in tables[9::10])


@pytest.mark.parametrize(("pass_rate", "leniency"), [(0.5, 0.5), (0.8, 0.8), (0.8, 0.5)])
def test_a_judge_that_ignores_the_response_rarely_gets_in_at_any_of_ten_steps(pass_rate, leniency):
    assert share(in_steps, pass_rate, leniency, leniency, trials=1000) <= SIGNIFICANCE


def test_stopping_as_soon_as_it_looks_good_would_let_it_in_far_more_often():
    assert share(at_five_percent_every_ten_labels, 0.5, 0.5, 0.5, trials=200) >= 3 * SIGNIFICANCE


def test_a_middling_judge_gets_in_as_the_sample_grows():
    first, fourth = (share(in_steps, 0.8, 0.8, 0.4, labels=steps * STEP) for steps in (1, 4))
    assert first < 0.8
    assert fourth >= 0.97


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.builds(PassFailTable, *[st.integers(0, 40)] * 4), min_size=1, max_size=6))
def test_the_looks_never_use_more_than_five_percent_and_the_first_is_the_plain_test(tables):
    assert take_looks(tables[:1]).beat_chance == (round(tables[0].p_value(), 12) <= SIGNIFICANCE)
    used = 0
    for count, table in enumerate(tables, 1):
        looks = take_looks(tables[:count])
        used += table.size(looks.level)
        if looks.beat_chance:
            break
    assert used <= SIGNIFICANCE + 1e-12


def test_a_label_belongs_to_the_first_step_that_closes_with_it():
    assert look_numbers([0, 3, 5, 6, 9], closings=[5, 0, 5, 7]) == [0, 1, 1, 2, None]


def after_a_small_sample_has_grown(tables):
    """Looks at 20 stored labels, at 10 fresh ones, and then at full steps, which forget the second."""
    return take_looks([tables[19], tables[29]]).beat_chance or take_looks(tables[19::STEP]).beat_chance


def test_a_sample_that_grows_from_a_small_one_lets_in_little_more():
    assert share(after_a_small_sample_has_grown, 0.5, 0.5, 0.5, trials=1000) <= 1.2 * SIGNIFICANCE
