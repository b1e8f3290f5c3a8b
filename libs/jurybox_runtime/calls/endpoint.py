"""Taking turns at an endpoint, and asking again when it fails."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self, TypeVar

from jurybox.errors import InputError
from jurybox_proto.item_pb2 import FAILURE_CAUSE_FILTERED, FAILURE_CAUSE_UNAVAILABLE
from jurybox_runtime.calls.failures import CallError, StatusError
from jurybox_runtime.calls.limits import Hold, Pace
from jurybox_runtime.work.job import Job

T = TypeVar("T")

MAX_READINGS = 3
BACKOFF_SECONDS = (0.5, 1, 2)
# Together over a minute, which is how long most providers' windows are.
RATE_LIMIT_SECONDS = (0.5, 1, 2, 4, 8, 16, 32)
# The first call goes alone for this long, so that a wrong key or parameter is met once.
FIRST_CALL_SECONDS = 1


class Endpoint:
    """One entry of a suite, in one process."""

    def __init__(
        self, name: str, concurrency: int, hold: Hold, pace: Pace | None, fatal: tuple[int, ...]
    ) -> None:
        self.name = name
        self.slots = asyncio.Semaphore(concurrency)
        self.hold = hold
        self.pace = pace
        self.fatal_statuses = fatal
        self.successes = 0
        self._first_call: asyncio.Event | None = None

    async def follow_first_call(self) -> bool:
        """Wait for the first call, or return True to the caller that is to make it."""
        if self._first_call is None:
            self._first_call = asyncio.Event()
            return True
        if not self._first_call.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._first_call.wait(), FIRST_CALL_SECONDS)
            self._first_call.set()
        return False

    def end_first_call(self) -> None:
        if self._first_call:
            self._first_call.set()


class Turn:
    """A slot at an endpoint. It is held until the reply is saved, so a crash loses only that many calls."""

    def __init__(self, endpoint: Endpoint, job: Job) -> None:
        self._endpoint = endpoint
        self._job = job
        self._holds_slot = False
        self._first = False

    async def __aenter__(self) -> Self:
        self._first = await self._endpoint.follow_first_call()
        await self._take_slot()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._give_up_slot()

    async def persist(self, call: Callable[[], Awaitable[T]]) -> T:
        """Make the call until it works, is turned down for good, or has used up its tries."""
        endpoint = self._endpoint
        backoffs, rate_limits = iter(BACKOFF_SECONDS), iter(RATE_LIMIT_SECONDS)
        successes = endpoint.successes
        while True:
            await self._wait_for_limits()
            try:
                result = await call()
            except InputError as error:
                self._job.pause(str(error))
            except CallError as error:
                if endpoint.successes > successes:  # it is serving others, so it is only busy
                    rate_limits, successes = iter(RATE_LIMIT_SECONDS), endpoint.successes
                limited = isinstance(error, StatusError) and error.status == 429
                await self._recover(error, next(rate_limits if limited else backoffs, None), limited)
            else:
                endpoint.successes += 1
                return result

    async def _recover(self, error: CallError, backoff: float | None, limited: bool) -> None:
        asked_for = None
        if isinstance(error, StatusError) and error.failure.cause != FAILURE_CAUSE_FILTERED:
            if error.out_of_credit or error.status in self._endpoint.fatal_statuses:
                self._job.pause(f"{self._endpoint.name} answered {error}")
            asked_for = error.retry_after
        if error.failure.cause != FAILURE_CAUSE_UNAVAILABLE:
            raise error
        if asked_for or (limited and backoff):
            await self._endpoint.hold.extend(asked_for or backoff or 0)
        if backoff is None:
            raise error
        if not (limited or asked_for):
            self._give_up_slot()
            await self._job.sleep(backoff * random.uniform(0.5, 1))
            await self._take_slot()

    async def _wait_for_limits(self) -> None:
        self._job.check()
        await self._endpoint.hold.wait(self._job)
        while self._endpoint.pace:
            await self._endpoint.pace.wait(self._job)
            if not await self._endpoint.hold.wait(self._job):
                break
        self._job.check()

    async def _take_slot(self) -> None:
        await self._endpoint.slots.acquire()
        self._holds_slot = True

    def _give_up_slot(self) -> None:
        if self._first:
            self._endpoint.end_first_call()
        if self._holds_slot:
            self._holds_slot = False
            self._endpoint.slots.release()
