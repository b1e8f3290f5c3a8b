from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_core.planning import DEFAULT_MIX, EDGES, MIX_WITHOUT_KNOWLEDGE, STYLES, plan, spread

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
mixes = st.sampled_from([DEFAULT_MIX, MIX_WITHOUT_KNOWLEDGE]) | st.fixed_dictionaries(
    dict.fromkeys(DEFAULT_MIX, st.integers(0, 100))
).filter(lambda mix: any(mix.values()))


def names(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


def having(slots, field, value):
    return [slot for slot in slots if getattr(slot, field) == value]


def gap(slots, field, values):
    counts = [len(having(slots, field, value)) for value in values]
    return max(counts) - min(counts)


@quick
@given(st.integers(0, 150), st.integers(1, 8), st.integers(1, 9), mixes)
def test_every_dimension_is_within_one_case_overall_and_in_each_locale(count, n_locales, n_personas, mix):
    locales, personas = names("l", n_locales), names("p", n_personas)
    slots = plan(count, locales, personas, mix)
    assert len(slots) == count
    assert slots == plan(count, locales, personas, dict(reversed(mix.items())))
    assert [locale for locale, _ in groupby(slot.locale for slot in slots)] == locales[:count]
    assert gap(slots, "locale", locales) <= 1
    assert gap(slots, "edge", EDGES) <= 1
    assert all(bool(slot.edge) == (slot.type == "edge") for slot in slots)
    assert all(gap(having(slots, "persona", persona), "style", STYLES) <= 1 for persona in personas)
    for part in slots, *(having(slots, "locale", locale) for locale in locales):
        assert gap(part, "persona", personas) <= 1
        assert gap(part, "style", STYLES) <= 1
        kinds = Counter((slot.type, slot.scope) for slot in part)
        assert all(mix.get(kind) for kind in kinds)
        for kind, weight in mix.items():
            assert abs(kinds[kind] - len(part) * weight / sum(mix.values())) <= 1


def test_ten_cases_over_five_personas_are_two_each_with_the_mix_kept():
    slots = plan(10, ["en"], names("p", 5), DEFAULT_MIX)
    assert set(Counter(slot.persona for slot in slots).values()) == {2}
    assert Counter((slot.type, slot.scope) for slot in slots) == dict(
        zip(DEFAULT_MIX, [7, 1, 1, 1], strict=True)
    )
    assert len({slot.persona for slot in having(slots, "type", "edge")}) == 2


@pytest.mark.parametrize("n_locales", [1, 2, 3, 4, 12])
@pytest.mark.parametrize("n_personas", [2, 3, 4, 5])
def test_no_dimension_is_confounded_with_another(n_locales, n_personas):
    personas = names("p", n_personas)
    slots = plan(240, names("l", n_locales), personas, DEFAULT_MIX)
    edge_cases = having(slots, "type", "edge")
    assert gap(edge_cases, "persona", personas) <= 1
    assert gap(having(slots, "scope", "out_of_kb"), "persona", personas) <= 2
    for edge in EDGES:
        for field, values in ("persona", personas), ("style", STYLES), ("scope", ["in_kb", "out_of_kb"]):
            assert {getattr(slot, field) for slot in having(slots, "edge", edge)} == set(values)
    for persona in personas:
        assert gap(having(edge_cases, "persona", persona), "style", STYLES) <= 1


@pytest.mark.parametrize(
    ("locales", "personas", "mix"),
    [
        ([], ["p"], DEFAULT_MIX),
        (["en"], [], DEFAULT_MIX),
        (["en"], ["p"], {("edge", "in_kb"): 0}),
        (["en"], ["p"], {("edge", "in_kb"): -1}),
        (["en"], ["p"], {("odd", "in_kb"): 1}),
    ],
)
def test_an_impossible_plan_is_refused(locales, personas, mix):
    with pytest.raises(ValueError, match="at least one"):
        plan(10, locales, personas, mix)


@quick
@given(st.integers(0, 80), st.lists(st.integers(0, 6), min_size=1, max_size=30))
def test_each_case_draws_on_a_least_used_passage(count, uses):
    chosen = spread(count, uses)
    assert len(chosen) == count
    for passage in chosen:
        assert uses[passage] == min(uses)
        uses[passage] += 1


def test_few_cases_are_evenly_spaced_over_many_passages():
    assert sorted(spread(10, [0] * 1000)) == list(range(50, 1000, 100))


@pytest.mark.parametrize("start", [0, 20, 40])
def test_the_cases_of_one_locale_range_over_the_whole_knowledge_base(start):
    assert {passage // 200 for passage in spread(60, [0] * 1000)[start : start + 20]} == set(range(5))


def test_without_passages_only_no_cases_can_be_spread():
    assert spread(0, []) == []
    with pytest.raises(ValueError, match="no passage"):
        spread(1, [])
