import random

from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_core.concentration import Overlap, concentrations
from jurybox_core.grouping import by_shared_words, estimate, most_typical_first

CASES, TRIALS = 300, 200


def simulated(seed, planted):
    """The slices that are named, among 42, for five themes of 15 cases. The first has some in section 0."""
    chance = random.Random(seed)
    slices = [set(range(start, CASES, parts)) for parts in (30, 10, 2) for start in range(parts)]
    themes = [set(chance.sample(range(CASES), 15)) for _ in range(5)]
    if planted:
        elsewhere = chance.sample(sorted(set(range(CASES)) - slices[0]), 15 - planted)
        themes[0] = {*chance.sample(sorted(slices[0]), planted), *elsewhere}
    return concentrations(
        [Overlap(CASES, len(piece), len(theme), len(piece & theme)) for theme in themes for piece in slices]
    )


def test_failures_spread_at_random_rarely_name_a_slice():
    assert sum(bool(simulated(seed, 0)) for seed in range(TRIALS)) <= 0.05 * TRIALS


def test_a_planted_concentration_is_found():
    assert all(0 in simulated(seed, 5) for seed in range(TRIALS))


def test_an_estimate_holds_the_true_count():
    chance = random.Random(1)
    drawn = (sum(each < 150 for each in chance.sample(range(5000), 500)) for _ in range(100))
    intervals = [estimate(found, 500, 5000) for found in drawn]
    assert sum(low <= 150 <= high for _, low, high in intervals) >= 93
    assert estimate(7, 20, 20) == (7, 7, 7)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=4), max_size=30))
def test_no_text_is_in_two_groups_and_each_has_its_groups_words(texts):
    groups = by_shared_words(texts)
    members = [index for _, group in groups for index in group]
    assert len(members) == len(set(members))
    for words, group in groups:
        assert len(words) >= 2
        assert all(set(words) <= set(texts[index]) for index in group)


def test_the_odd_one_out_is_the_last_example():
    assert most_typical_first([{"x", "y"}, {"a", "b"}, {"a", "b"}, {"a", "c"}]) == [1, 2, 3, 0]
