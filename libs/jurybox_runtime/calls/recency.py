"""Keeping what calls know of the database recent, without making them all wait for each reading."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable


class Recency:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._read_time = -math.inf
        self._reading = asyncio.Lock()

    def holds(self, since: float = -math.inf) -> bool:
        """While one caller takes a new reading, the old one serves the others for as long again."""
        seconds = self._seconds * (2 if self._reading.locked() else 1)
        return self._read_time >= max(since, time.monotonic() - seconds)

    async def ensure(self, read: Callable[[], Awaitable[None]], since: float = -math.inf) -> None:
        """Call `read` unless a reading is recent, and began no earlier than `since`."""
        if self.holds(since):
            return
        oldest = max(since, time.monotonic() - self._seconds)
        async with self._reading:
            if self._read_time < oldest:
                start = time.monotonic()
                await read()
                self._read_time = start
