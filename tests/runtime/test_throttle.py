"""The learnt pace against simulated providers, on a clock that the test moves."""

import heapq
import random
from collections import Counter, deque

import pytest

from jurybox_runtime.calls.throttle import Throttle

CALLS, LIMIT = 1400, 50


def token_bucket():
    tokens, last = LIMIT, 0

    def admits(now):
        nonlocal tokens, last
        tokens, last = min(LIMIT, tokens + (now - last) * LIMIT), now
        admitted = tokens >= 1
        tokens -= admitted
        return admitted

    return admits


def sliding_window():
    admitted = deque([-1] * LIMIT, maxlen=LIMIT)
    return lambda now: admitted[0] <= now - 1 and not admitted.append(now)


def fixed_window():
    counts = Counter()
    return lambda now: counts.update([int(now + 0.4)]) or counts[int(now + 0.4)] <= LIMIT


def simulate(admits, wait, latency, throttle, calls=CALLS, slots=48):
    """Returns the seconds taken and the refusals met."""
    now = held_until = refusals = 0
    in_flight = []
    while calls or in_flight:
        due = float("inf")
        if calls and len(in_flight) < slots:
            due = held_until if now < held_until else now + throttle.seconds_to_wait(now)
            was_held = now < held_until
        while in_flight and in_flight[0][0] <= due:
            now, sent, admitted = heapq.heappop(in_flight)
            if not admitted:
                calls, refusals, held_until = calls + 1, refusals + 1, now + wait
                throttle.note_refused(sent, now, wait)
            if due == float("inf"):
                break
        if due != float("inf"):
            now = due + 0.0005
            if not was_held and now >= held_until:
                throttle.note_sent(now)
                admitted, calls = admits(now), calls - 1
                heapq.heappush(in_flight, (now + 0.01 + latency * admitted, now, admitted))
    return now, refusals


class Unpaced(Throttle):
    def seconds_to_wait(self, now):
        return 0


@pytest.mark.parametrize("limiter", [token_bucket, sliding_window, fixed_window])
@pytest.mark.parametrize("wait", [1, 0.25, 0.02])
@pytest.mark.parametrize("latency", [0.001, 0.2])
def test_a_limit_is_found_with_few_refusals_and_nearly_used_in_full(limiter, wait, latency):
    seconds, refusals = simulate(limiter(), wait, latency, Throttle())
    assert seconds < 1.1 * CALLS / LIMIT
    assert refusals < 100 < simulate(limiter(), wait, latency, Unpaced())[1]


@pytest.mark.parametrize("seed", range(5))
def test_refusals_that_no_pace_avoids_do_not_bring_a_run_to_a_crawl(seed):
    def overloaded():
        chance = random.Random(seed)
        return lambda now: chance.random() > 0.3

    paced, unpaced = (simulate(overloaded(), 1, 0.2, kind())[0] for kind in (Throttle, Unpaced))
    assert paced < 2 * unpaced


def test_a_limit_that_is_lifted_is_left_behind():
    limited = token_bucket()
    seconds, _ = simulate(lambda now: now > 5 or limited(now), 1, 0.001, Throttle(), calls=40_000)
    assert seconds < 40_000 / LIMIT / 2


def test_a_lone_refusal_sets_no_pace():
    def hiccup():
        answers = iter([True] * 20 + [False])
        return lambda now: next(answers, True)

    assert simulate(hiccup(), 1, 0.001, Throttle()) == simulate(hiccup(), 1, 0.001, Unpaced())
