"""How often the release's decision is right, on seeded data. `pytest -s` prints the figures."""

import numpy as np
import pytest

from jurybox_core.agreement import PassFailTable
from jurybox_core.decision import Evidence, decide
from jurybox_core.drift import contradicts
from jurybox_core.measures import Finding, Measure, Result
from jurybox_core.paired import Shift, significant_drops
from jurybox_core.policy import RUBRIC, Policy, Subject
from jurybox_core.power import Sight

CASES, PASS_RATE, NOISE = 300, 0.8, 0.05
SUBJECTS = [Subject(RUBRIC, name, locale) for name in "abc" for locale in ("en", "de")]
BY_JURY = {passes: Finding(*[Result.PASSED if passes else Result.FAILED] * 2) for passes in (True, False)}


def versions(random, drop=0.0, cases=CASES):
    """What reviewers would say of each version. Noise flips 5% of all cases each way."""
    before = random.random(cases) < PASS_RATE
    flips = random.random(cases) < np.where(before, (NOISE + drop) / PASS_RATE, NOISE / (1 - PASS_RATE))
    return before, before ^ flips


def judged(random, truth):
    return random.random(truth.shape) < np.where(truth, 0.9, 0.2)


def shift_of(before, after):
    worse, better = int((before & ~after).sum()), int((~before & after).sum())
    return Shift(len(before), worse, better, better - worse)


def decided(pairs, sight):
    measures = [Measure(subject, sight=sight) for subject in SUBJECTS]
    for measure, (before, after) in zip(measures, pairs, strict=True):
        for old, new in zip(before.tolist(), after.tolist(), strict=True):
            measure.add(BY_JURY[old], BY_JURY[new])
    return decide(Evidence(measures), Policy())


def caught(pairs):
    return significant_drops([shift_of(*pair) for pair in pairs])


def test_an_unchanged_application_is_seldom_blocked_and_a_ten_point_drop_is_caught():
    random = np.random.default_rng(1)
    blocked = np.mean([any(caught([versions(random) for _ in SUBJECTS])) for _ in range(4000)])
    found = np.mean(
        [caught([versions(random, 0.1), *(versions(random) for _ in SUBJECTS[1:])])[0] for _ in range(4000)]
    )
    print(f"\nunchanged, blocked: {blocked:.1%}; a 10-point drop, caught: {found:.1%}")
    assert blocked <= 0.05
    assert found >= 0.85


@pytest.mark.parametrize("drop", [0, 0.07])
def test_the_decision_blocks_exactly_when_the_simulated_test_finds_a_drop(drop):
    random = np.random.default_rng(2)
    trials = [[versions(random, drop), *(versions(random) for _ in SUBJECTS[1:])] for _ in range(15)]
    expected = ["block" if any(caught(pairs)) else "ship" for pairs in trials]
    assert [decided(pairs, Sight()).decision for pairs in trials] == expected
    assert len(set(expected)) == 2 or not drop


def test_a_drop_of_the_size_called_detectable_is_caught_four_times_in_five_through_a_poor_jury():
    random = np.random.default_rng(3)

    def seen(drop=0.0):
        return [judged(random, truth) for truth in versions(random, drop)]

    sizes, outcomes = [], []
    for _ in range(60):
        right = random.binomial(70, 0.9), random.binomial(30, 0.8)
        errors = PassFailTable(right[0], 70 - right[0], 30 - right[1], right[1])
        size = decided([seen() for _ in SUBJECTS], Sight.of_jury(errors)).comparisons[0].detectable_drop
        sizes.append(size)
        outcomes += [caught([seen(size), *(seen() for _ in SUBJECTS[1:])])[0] for _ in range(40)]
    print(f"\ncalled detectable: {np.mean(sizes):.1%} on average; caught: {np.mean(outcomes):.1%}")
    assert 0.75 <= np.mean(outcomes) <= 0.85


def test_repeats_of_a_case_raise_no_false_alarms():
    random, blocked = np.random.default_rng(4), 0
    for _ in range(150):
        measure = Measure(SUBJECTS[0])
        for case, (old, new) in enumerate(zip(*versions(random, cases=60), strict=True)):
            for _ in range(5):
                measure.add(BY_JURY[bool(old)], BY_JURY[bool(new)], case)
        blocked += significant_drops([measure.unstopped.alike.shift()])[0]
    assert blocked / 150 <= 0.05


def test_ten_fresh_labels_seldom_contradict_a_sound_jury_and_often_one_that_has_gone_blind():
    random = np.random.default_rng(5)

    def table(labels, pass_rate, catches):
        passes = random.binomial(labels, pass_rate)
        right = random.binomial(passes, 0.9), random.binomial(labels - passes, catches)
        return PassFailTable(right[0], passes - right[0], labels - passes - right[1], right[1])

    sound = np.mean([contradicts(table(10, 0.8, 0.8), table(100, 0.7, 0.8)) for _ in range(500)])
    blind = np.mean([contradicts(table(10, 0.5, 0.1), table(100, 0.7, 0.8)) for _ in range(500)])
    print(f"\ncontradicted: a sound jury {sound:.1%}; a blind one {blind:.1%}")
    assert sound <= 0.05
    assert blind >= 0.6
