"""Learning an endpoint's rate limit from its refusals. Times are passed in, as seconds on one clock.

Calls that are in flight together are refused together. That, with the wait that follows, ends a *round*.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

REMEMBERED_CALLS = 20_000
# One refusal with no other for this long before it is a hiccup, and sets no pace.
LONE_SECONDS = 60
# A rate is measured over at least a second, and at least this many calls.
CALLS_IN_A_RATE = 25
# Just under a limit costs little. Just over it costs every caller a wait.
MARGIN = 0.98
# After a further refusal: how much weight the pace that met it keeps, against the rate that was achieved.
INERTIA = 0.7
# Waits make the achieved rate look lower than the limit, so the pace climbs back towards the refused one.
REBOUND, REBOUND_CALLS = 0.9, 100
# A pace doubles within so many calls: the more it rests on, the later.
FEWEST_TO_DOUBLE, MOST_TO_DOUBLE = 1, 5000
# A pace that is further ahead of the real rate than this was never reached, and says nothing of the limit.
FURTHEST_AHEAD = 2
FEWEST_TO_LEARN_FROM = 10
WAITS_IN_A_TRIAL = 3
# Timers fire late, and the next call may make up for this much.
SLACK_SECONDS = 0.01


@dataclass(frozen=True)
class _Pace:
    refusal_time: float
    start: float
    rate: float
    rebound: float
    evidence: int

    def at(self, now: float) -> float:
        """Calls a second. It grows with the cube of the time, so that a limit that is lifted is found out."""
        calls = max(0, now - self.start) * self.rate
        to_double = min(MOST_TO_DOUBLE, max(FEWEST_TO_DOUBLE, self.evidence**3 / CALLS_IN_A_RATE))
        rate = self.rate + max(0, self.rebound - self.rate) * min(1, calls / REBOUND_CALLS)
        return rate * (1 + (calls / to_double) ** 3)


class Throttle:
    """No limit until refusals show one. From then on calls are evenly spaced, for as long as that helps."""

    def __init__(self) -> None:
        self._pace: _Pace | None = None
        self._accepted: list[float] = []
        self._next = -math.inf
        self._refusal_time = -math.inf
        self._is_lone = False
        self._wait_end: float | None = None
        self._unpaced_rate = self._paced_since = 0.0
        self._unpaced_rounds = self._times_given_up = 0

    @property
    def is_idle(self) -> bool:
        return self._pace is None and self._wait_end is None

    def note_sent(self, now: float) -> None:
        self._accepted.append(now)
        if len(self._accepted) > 2 * REMEMBERED_CALLS:
            del self._accepted[:REMEMBERED_CALLS]

    def note_refused(self, sent: float, now: float, wait: float) -> None:
        del self._accepted[-1:]
        self._is_lone = False
        if sent > self._refusal_time and self._wait_end is None:
            self._is_lone = self._pace is None and now - self._refusal_time > wait + LONE_SECONDS
            self._refusal_time, self._wait_end = now, now + wait

    def seconds_to_wait(self, now: float) -> float:
        """Takes the next moment to call at. The wait after a refusal is the caller's to keep."""
        if self._wait_end is not None:
            if now < self._wait_end:
                return 0
            self._pace, self._wait_end = self._next_pace(now, self._wait_end - self._refusal_time), None
        if self._pace is None:
            return 0
        moment = max(self._next, now - SLACK_SECONDS)
        self._next = moment + 1 / self._pace.at(moment)
        return max(0, moment - now)

    def _next_pace(self, now: float, waited: float) -> _Pace | None:
        if self._is_lone or not self._accepted:
            return None
        ended = self._refusal_time
        seconds = max(1, waited, ended - self._accepted[-CALLS_IN_A_RATE:][0])
        recent = max(1, self._accepted_since(ended - seconds))
        if self._pace is None:
            self._unpaced_rate, self._paced_since = recent / seconds, now
            self._unpaced_rounds -= 1
            return (
                None if self._unpaced_rounds > 0 else _Pace(ended, now, MARGIN * recent / seconds, 0, recent)
            )
        if self._pacing_hurts(ended, WAITS_IN_A_TRIAL * max(1, waited)):
            self._unpaced_rounds, self._times_given_up = 2**self._times_given_up, self._times_given_up + 1
            return None
        since, calls = self._pace.refusal_time, self._accepted_since(self._pace.refusal_time)
        if calls < FEWEST_TO_LEARN_FROM:  # the wait was too short, so this is still the refusal before
            return replace(self._pace, start=now)
        refused = min(self._pace.at(ended), FURTHEST_AHEAD * recent / seconds)
        achieved = min(refused, calls / (ended - since))
        rate = MARGIN * refused**INERTIA * achieved ** (1 - INERTIA)
        return _Pace(ended, now, rate, REBOUND * refused, max(calls, recent))

    def _pacing_hurts(self, now: float, trial: float) -> bool:
        """An overloaded provider refuses some calls at any pace, and spaced out each costs its own wait."""
        tried = now - trial >= self._paced_since
        return tried and self._accepted_since(now - trial) / trial < self._unpaced_rate / 2

    def _accepted_since(self, moment: float) -> int:
        return len(self._accepted) - bisect_left(self._accepted, moment)
