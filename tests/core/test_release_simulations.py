"""How often the release's decision is right, on seeded data. `pytest -s` prints the figures."""

from functools import partial

import numpy as np
import pytest

from jurybox_aggregator.tally import Kind, Outcome, Tally
from jurybox_core.agreement import PassFailTable
from jurybox_core.decision import Evidence, decide
from jurybox_core.drift import contradicts
from jurybox_core.measures import Finding, Measure, Result
from jurybox_core.paired import Shift, significant_drops
from jurybox_core.policy import RUBRIC, Policy, Subject
from jurybox_core.power import Sight
from jurybox_core.rates import fewest_random_labels
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN, ITEM_STATUS_JURY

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


def blocked(pairs):
    """The whole decision, from counts, since adding the cases one by one would take minutes."""
    measures = [Measure(subject) for subject in SUBJECTS]
    for measure, pair in zip(measures, pairs, strict=True):
        measure.unstopped.ruled.shift = partial(shift_of, *pair)
    return decide(Evidence(measures), Policy()).decision == "block"


@pytest.mark.parametrize(
    ("drops", "trials", "least", "most"),
    [([0] * 6, 2000, 0, 0.05), ([0.1, *[0] * 5], 500, 0.85, 1), ([0.05, 0.05, *[0] * 4], 500, 0.65, 1)],
)
def test_an_unchanged_application_is_seldom_blocked_and_a_drop_is_caught(
    drops, trials, least, most, monkeypatch
):
    monkeypatch.setattr("jurybox_core.comparisons.detectable_drop", lambda *_: 0.1)  # slow, and never blocks
    random = np.random.default_rng(1)
    share = np.mean([blocked([versions(random, drop) for drop in drops]) for _ in range(trials)])
    print(f"\ndrops of {drops}, blocked: {share:.1%}")
    assert least <= share <= most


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


def test_ten_random_labels_give_a_better_rate_in_the_error_rates_than_alone():
    random, errors = np.random.default_rng(6), {1: [], fewest_random_labels(others=50): []}
    for _ in range(200):
        truths = random.random(50 + CASES) < np.repeat([0.7, PASS_RATE], [50, CASES])
        verdicts = judged(random, truths)
        jury = PassFailTable(*np.bincount(2 * ~truths[:60] + ~verdicts[:60], minlength=4).tolist())
        tally = Tally()
        for row in range(50, 50 + CASES):
            truth, verdict = (Outcome.PASSED if each[row] else Outcome.FAILED for each in (truths, verdicts))
            drawn = Kind(ITEM_STATUS_HUMAN, False, truth, verdict, truth, False)
            tally[drawn if row < 60 else Kind(ITEM_STATUS_JURY, False, verdict, verdict, None, False)] += 1
        for fewest, found in errors.items():
            found.append(abs(tally.pass_rate(jury, fewest)[0].value - truths[50:].mean()))
    alone, together = map(np.mean, errors.values())
    print(f"\nmean error of the rate: {alone:.1%} from ten labels alone; {together:.1%} with 50 older ones")
    assert together < 0.8 * alone
