"""The split, and the interval of a change in macro-F1."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_core.agreement import macro_f1
from jurybox_core.holding_out import held_out
from jurybox_core.prompt_change import Graded, change_in_macro_f1, confidence_at
from jurybox_core.scale import Scale
from jurybox_core.tuned import tuned_key
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.store.content import item_key

KINDS = st.dictionaries(st.text(max_size=4), st.sampled_from([True, False, None]), max_size=40)
OPTIONS = ("pass", "fail")


@settings(derandomize=True, max_examples=100)
@given(KINDS)
def test_each_side_has_about_a_third_of_the_failures_and_of_the_passes(kinds):
    held = held_out(kinds)
    for kind in True, False:
        alike = {name for name in kinds if kinds[name] is kind}
        assert min(len(alike & held), len(alike - held)) >= round(len(alike) / 3)


@settings(derandomize=True, max_examples=100)
@given(KINDS, KINDS)
def test_no_new_or_changed_label_moves_a_conversation_that_a_tuning_has_used(kinds, more):
    held = held_out(kinds)
    assert held_out(kinds | more, learnt=kinds.keys() - held, graded=held) & kinds.keys() == held


def test_what_was_learnt_from_is_never_held_out():
    kinds = dict.fromkeys(map(str, range(30)), False)
    assert held_out(kinds, learnt=kinds, graded=kinds) == set()


def fixing(fixed, conversation=str):
    rows = [("fail", "pass", "fail")] * fixed + [("fail",) * 3] * 5 + [("pass",) * 3] * 30
    return [Graded(conversation(number), *row) for number, row in enumerate(rows)]


@pytest.mark.parametrize(("fixed", "look", "gain"), [(0, 1, 0), (4, 1, 0), (6, 1, 1), (6, 2, 0), (8, 2, 1)])
def test_a_gain_takes_as_many_fixes_as_a_sign_test_would_ask(fixed, look, gain):
    assert (change_in_macro_f1(fixing(fixed), look).low > 0) == gain


def test_fixes_within_one_conversation_count_as_one():
    assert change_in_macro_f1(fixing(10, lambda number: str(max(number, 9)))).low < 0


def test_all_looks_together_give_a_false_gain_at_most_one_time_in_twenty():
    assert confidence_at(1) == 0.95
    assert sum((1 - confidence_at(look)) / 2 for look in range(1, 1000)) < 0.05


def test_prompts_that_are_equally_good_rarely_show_a_gain():
    gains = 0
    for seed in range(100):
        coin = random.Random(seed)
        truths = coin.choices(OPTIONS, [3, 1], k=40)
        rows = [
            Graded(str(n), truth, *(truth if coin.random() < 0.5 else coin.choice(OPTIONS) for _ in "ab"))
            for n, truth in enumerate(truths)
        ]
        change = change_in_macro_f1(rows)
        before, after = (macro_f1(Scale(), truths, [row[column] for row in rows]) for column in (2, 3))
        assert change.low < after - before < change.high
        gains += change.low > 0
    assert gains <= 4


def test_a_pair_is_known_as_tuned_on_whichever_way_round_it_is():
    one, swapped, other = (
        item_key(Record(input="q", response_a=a, response_b=b)) for a, b in ("xy", "yx", "xz")
    )
    assert one != swapped
    assert tuned_key(one) == tuned_key(swapped) != tuned_key(other)
