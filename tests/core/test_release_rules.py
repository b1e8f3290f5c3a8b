"""What ships, what blocks and what waits."""

import random

import pytest

from jurybox_core.decision import Evidence, decide
from jurybox_core.measures import Finding, Measure, Result, pair_findings
from jurybox_core.policy import CHECK, PAIRS, RUBRIC, Policy, Rule, Subject
from jurybox_core.power import Sight
from jurybox_core.vetoes import Veto, veto_of

PASS, FAIL = (Finding(result, result) for result in (Result.PASSED, Result.FAILED))
STOPPED, UNDECIDED = Finding(Result.STOPPED), Finding(Result.UNDECIDED)
CONFIRMED, UPHELD = FAIL._replace(labelled=True), PASS._replace(labelled=True)
OVERTURNED = Finding(Result.PASSED, Result.FAILED, labelled=True)
CAUGHT = Finding(Result.FAILED, Result.PASSED, labelled=True)
QUALITY = Subject(RUBRIC, "quality", "en")


def measure(*rows, subject=QUALITY, steady=200, **fields):
    found = Measure(subject, **fields)
    for count, before, after in [*rows, (steady, PASS, PASS)]:
        for _ in range(count):
            found.add(before, after)
    return found


def decision(*measures, rules=(), **evidence):
    return decide(Evidence(measures, **evidence), Policy(tuple(rules))).decision


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param([], "ship", id="no change"),
        pytest.param([(4, PASS, FAIL)], "ship", id="too few to be significant"),
        pytest.param([(5, PASS, FAIL)], "block", id="just enough"),
        pytest.param([(30, FAIL, PASS)], "ship", id="better"),
        pytest.param([(30, PASS, STOPPED)], "block", id="newly stopped responses hide no drop"),
        pytest.param([(30, PASS, FAIL), (30, STOPPED, PASS)], "block", id="nor do mended ones"),
        pytest.param([(15, PASS, STOPPED), (15, STOPPED, PASS)], "ship", id="a noisy check is no drop"),
        pytest.param([(11, PASS, UNDECIDED)], "review", id="over 5% undecided"),
        pytest.param([(11, UNDECIDED, PASS)], "review", id="in the baseline too"),
        pytest.param([(10, PASS, UNDECIDED)], "ship", id="under 5% undecided"),
        pytest.param([(20, PASS, OVERTURNED)], "review", id="overturning one side does not ship"),
        pytest.param([(20, UPHELD, OVERTURNED)], "ship", id="ruling on both sides of all changes does"),
        pytest.param([(20, PASS, CAUGHT)], "review", id="failures that only reviewers saw do not ship"),
        pytest.param([(20, UPHELD, CAUGHT)], "block", id="and block once both sides are labelled"),
        pytest.param(
            [(20, UPHELD, CONFIRMED), (20, UPHELD, OVERTURNED), (20, FAIL, PASS)],
            "review",
            id="clearing false alarms while false gains stand does not ship",
        ),
    ],
)
def test_a_rubric_is_compared_case_by_case(rows, expected):
    assert decision(measure(*rows)) == expected


def test_repeats_are_one_case():
    found = measure(steady=0)
    for case in range(10):
        for _ in range(30):
            found.add(PASS, FAIL if case == 0 else PASS, case)
    verdict = decide(Evidence([found]), Policy())
    assert (verdict.comparisons[0].shift.cases, verdict.comparisons[0].shift.worse) == (10, 1)
    assert [reason.kind for reason in verdict.reasons] == ["power"]


def test_checks_that_nothing_fails_cost_a_rubric_no_power():
    idle = [measure(subject=Subject(CHECK, str(number), "en")) for number in range(20)]
    assert decision(measure((5, PASS, FAIL)), *idle) == "block"


def test_a_poor_jury_needs_more_cases_to_ship():
    assert decision(measure(steady=40)) == "ship"
    assert decision(measure(steady=40, sight=Sight(0.5, 0.1))) == "review"


def in_locales(*rows, steady=40):
    return [
        measure(*rows, subject=QUALITY._replace(locale=each), steady=steady) for each in ("en", "de", "el")
    ]


def test_a_small_locale_is_carried_by_a_large_one_only_where_locales_are_pooled():
    def beside_a_large_one(*rows, steady=8, **policy):
        small = measure(*rows, subject=QUALITY._replace(locale="de"), steady=steady)
        return decide(Evidence([measure(), small]), Policy(**policy))

    (reason,) = beside_a_large_one().reasons
    assert "to about 30, or set pool_locales" in reason.text
    assert beside_a_large_one(steady=30).decision == "ship"
    assert beside_a_large_one(pool_locales=True).decision == "ship"
    assert beside_a_large_one((6, PASS, FAIL), pool_locales=True).decision == "block"
    assert beside_a_large_one((8, PASS, UNDECIDED), steady=0, pool_locales=True).decision == "review"
    assert decide(Evidence(in_locales(steady=3)), Policy(pool_locales=True)).decision == "review"


def test_a_drop_that_is_spread_over_locales_blocks():
    (reason,) = decide(Evidence(in_locales((4, PASS, FAIL))), Policy()).reasons
    assert (reason.effect, "over all locales: of 132 cases, 12 got worse" in reason.text) == ("block", True)
    assert decision(*in_locales((1, PASS, FAIL))) == "ship"
    for scope in [""], ["de", "el"]:
        rules = [Rule(locale=locale, tolerated_drop=0.1) for locale in scope]
        assert decision(*in_locales((4, PASS, FAIL)), rules=rules) == "ship"


def test_a_drop_that_is_tolerated_in_a_check_does_not_block_through_the_responses_that_it_stops():
    check = measure((8, UPHELD, CONFIRMED), subject=Subject(CHECK, "length", "en"))
    rules, sight = [Rule(check="length", tolerated_drop=0.04)], Sight(0.72, 0.02)
    assert decision(check, measure((8, PASS, STOPPED), sight=sight), rules=rules) == "ship"
    assert decision(check, measure((8, PASS, STOPPED), (8, PASS, FAIL), sight=sight), rules=rules) == "block"


def test_ties_all_round_meet_a_win_rate_that_asks_for_no_lead():
    assert decision(measure(subject=Subject(PAIRS, "better", "en")), rules=[Rule(min_win_rate=0.5)]) == "ship"


def test_a_jury_that_fresh_labels_contradict_ships_nothing():
    assert decision(measure(discredited=True)) == "review"
    assert decision(measure((200, UPHELD, UPHELD), steady=0, discredited=True)) == "ship"


@pytest.mark.parametrize(
    ("rule", "rows", "fields", "expected"),
    [
        (Rule(tolerated_drop=0.1), [(20, PASS, FAIL)], {}, "ship"),
        (Rule(tolerated_drop=0.1), [(20, PASS, FAIL)], {"sight": Sight(0.72, 0.02)}, "block"),
        (Rule(rubric="other", tolerated_drop=0.1), [(20, PASS, FAIL)], {}, "block"),
        (Rule(min_pass_rate=0.9), [], {"rate": 0.9}, "ship"),
        (Rule(min_pass_rate=0.9), [], {"rate": 0.89}, "block"),
        (Rule(min_pass_rate=0.9), [], {}, "review"),
        (Rule(locale="de", min_pass_rate=0.9), [], {"rate": 1}, "review"),
        (Rule(min_improvement=0.05), [(20, FAIL, PASS)], {}, "ship"),
        (Rule(min_improvement=0.05), [(5, FAIL, PASS)], {}, "block"),
        (Rule(min_improvement=0), [], {}, "ship"),
        (Rule(min_improvement=0), [(1, PASS, FAIL)], {}, "block"),
        (Rule(min_improvement=0.01), [(20, FAIL, PASS), (15, PASS, FAIL)], {}, "review"),
    ],
)
def test_a_policy_adds_minimums_and_tolerances(rule, rows, fields, expected):
    assert decision(measure(*rows, **fields), rules=[rule]) == expected


@pytest.mark.parametrize(
    ("wins", "losses", "expected"), [(30, 5, "ship"), (3, 1, "review"), (10, 10, "block"), (0, 0, "block")]
)
def test_a_required_win_rate_must_be_shown(wins, losses, expected):
    rows = [(count, *pair_findings(pair, False, False)) for count, pair in ((wins, PASS), (losses, FAIL))]
    rate = wins / (wins + losses) if wins else None
    found = measure(*rows, subject=Subject(PAIRS, "better", "en"), rate=rate)
    assert decision(found, rules=[Rule(min_win_rate=0.6)]) == expected


@pytest.mark.parametrize(("cost", "expected"), [(0.01, "ship"), (0.02, "block"), (None, "review")])
def test_a_limit_needs_a_figure(cost, expected):
    assert (
        decide(Evidence([measure()], usd_per_case=cost), Policy(max_usd_per_case=0.01)).decision == expected
    )


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (PASS, CONFIRMED, Veto.NEW),
        (UNDECIDED, CONFIRMED, Veto.NEW),
        (PASS, FAIL, Veto.UNCONFIRMED),
        (OVERTURNED, FAIL, Veto.UNCONFIRMED),
        (FAIL, FAIL, Veto.SHARED),
        (CONFIRMED, CONFIRMED, Veto.SHARED),
        (FAIL, CONFIRMED, Veto.UNDECIDED),
        (FAIL, UNDECIDED, Veto.UNDECIDED),
        (PASS, OVERTURNED, Veto.OVERTURNED),
        (FAIL, PASS, None),
    ],
)
def test_a_veto_row_is_new_only_if_the_baseline_is_not_known_to_have_it(before, after, expected):
    assert veto_of(before, after) == expected


def test_nothing_ships_with_a_new_or_open_veto_or_without_all_its_work():
    seeded = random.Random(0)
    for _ in range(30):
        better = measure((seeded.randrange(100), FAIL, PASS))
        veto = seeded.choice([Veto.NEW, Veto.UNCONFIRMED, Veto.UNDECIDED])
        assert decision(better, vetoes={(QUALITY, veto): 1}) == ("block" if veto is Veto.NEW else "review")
        assert decision(better, interruption="Paused.") == "review"
    assert decision() == "review"
