"""One entry of a suite, as a process's runs share it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from jurybox_runtime.calls.failures import CallError, NoConnectionError, StatusError
from jurybox_runtime.calls.limits import Hold, LearntPace, Pace
from jurybox_runtime.calls.spacing import Spacing
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.telemetry.calls import Peer

# The first call goes alone for this long, so that a wrong key or parameter is met once.
FIRST_CALL_SECONDS = 1
# An endpoint is down once this many new calls in a row have failed, over at least this long.
OUTAGE_CALLS = 50
OUTAGE_SECONDS = 30
LANES_KEPT = 100


@dataclass
class Lane:
    """One revision's way in. It lets only so many calls queue, so that runs take turns."""

    queue: asyncio.Semaphore
    # For a wait so long that the run pauses. A new key or another run may well be served sooner.
    long_hold: Hold
    failures: int = 0
    failing_since: float = 0
    has_served: bool = False

    @property
    def has_gone_down(self) -> bool:
        return self.has_served and self.failures >= OUTAGE_CALLS

    def waits_out(self, error: CallError, first_failed: float) -> bool:
        """Whether a call should keep its tries. Otherwise a short outage would leave a run with gaps."""
        is_down = (isinstance(error, StatusError) and error.is_outage) or (
            isinstance(error, NoConnectionError) and self.has_served
        )
        return self.has_gone_down or (is_down and time.monotonic() - first_failed < OUTAGE_SECONDS)

    def note_failure(self, *, first_try: bool) -> bool:
        """Whether the endpoint is down. Retries don't count: they bunch up at the end of any run."""
        self.failing_since = self.failing_since if self.failures else time.monotonic()
        self.failures += first_try
        return self.failures >= OUTAGE_CALLS and time.monotonic() - self.failing_since >= OUTAGE_SECONDS


class Endpoint:
    def __init__(
        self,
        name: str,
        peer: Peer,
        concurrency: int,
        hold: Hold,
        hold_for: Callable[[str], Hold],
        paces: list[Pace],
        learnt_pace: LearntPace,
        fatal: tuple[int, ...],
    ) -> None:
        self.name = name
        self.peer = peer
        self.slots = asyncio.Semaphore(concurrency)
        self.spacing = Spacing(concurrency)
        self.hold = hold
        self.paces = paces
        self.learnt_pace = learnt_pace
        self.fatal_statuses = fatal
        self.successes = 0
        self._concurrency = concurrency
        self._hold_for = hold_for
        self._lanes: dict[RevisionKey, Lane] = {}
        self._first_call: asyncio.Event | None = None

    def lane(self, key: RevisionKey) -> Lane:
        if (lane := self._lanes.get(key)) is None:
            lane = self._lanes[key] = Lane(asyncio.Semaphore(self._concurrency), self._hold_for(key.run))
            if len(self._lanes) > LANES_KEPT:
                del self._lanes[next(iter(self._lanes))]
        return lane

    async def follow_first_call(self) -> bool:
        """Wait for the first call, or return True to the caller that is to make it."""
        if self._first_call is None:
            self._first_call = asyncio.Event()
            return True
        if not self._first_call.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(FIRST_CALL_SECONDS):
                    await self._first_call.wait()
            self._first_call.set()
        return False

    def end_first_call(self) -> None:
        if self._first_call:
            self._first_call.set()
