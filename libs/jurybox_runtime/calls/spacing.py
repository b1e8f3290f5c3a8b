"""Spreading out the calls that follow one another at a busy endpoint.

Replies that are committed together free their slots together. Were the next calls sent together too, their
replies would come in a bunch again, and each would wait for the process to get through all the others.
"""

import asyncio
import time

# Several times what a call costs in CPU, and nothing beside a model's latency.
WIDEST_SECONDS = 0.002
# Of the even spacing of the quickest calls yet, so that it never sets the pace.
SHARE = 0.6
TIMER_SECONDS = 0.001


class Spacing:
    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._seconds: float | None = None
        self._next_time = 0.0

    def note_latency(self, seconds: float) -> None:
        self._seconds = min(self._seconds or WIDEST_SECONDS, SHARE * max(seconds, 1e-6) / self._concurrency)

    def seconds_to_wait(self, now: float) -> float:
        """Takes the next moment to call at."""
        moment = max(now, self._next_time)
        self._next_time = moment + (self._seconds or 0)
        return moment - now

    async def wait(self) -> None:
        if (seconds := self.seconds_to_wait(time.monotonic())) >= TIMER_SECONDS:
            await asyncio.sleep(seconds)
