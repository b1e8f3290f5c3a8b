from hypothesis import given
from hypothesis import strategies as st

from jurybox_runtime.calls.spacing import WIDEST_SECONDS, Spacing


def waits_of_a_burst(concurrency, latencies):
    spacing = Spacing(concurrency)
    for seconds in latencies:
        spacing.note_latency(seconds)
    return [spacing.seconds_to_wait(100.0) for _ in range(concurrency)]


def test_calls_that_are_freed_together_are_sent_apart():
    assert [round(wait / WIDEST_SECONDS) for wait in waits_of_a_burst(4, [2.0])] == [0, 1, 2, 3]


@given(st.integers(1, 1000), st.lists(st.floats(0.0001, 600), min_size=1))
def test_every_slot_is_used_again_sooner_than_the_quickest_call_could_free_it(concurrency, latencies):
    assert max(waits_of_a_burst(concurrency, latencies)) < min(latencies)
