"""Taking a turn at an endpoint, and asking again when it fails."""

import random
import time
from collections.abc import Awaitable, Callable
from typing import Self, TypeVar

from jurybox.errors import InputError
from jurybox_proto.item_pb2 import FAILURE_CAUSE_FILTERED, FAILURE_CAUSE_UNAVAILABLE
from jurybox_runtime.calls.endpoint import Endpoint
from jurybox_runtime.calls.failures import CallError, StatusError, failure_word
from jurybox_runtime.calls.limits import LONGEST_WAIT_SECONDS
from jurybox_runtime.telemetry.calls import OK, Call, CallWatch
from jurybox_runtime.work.job import Job

T = TypeVar("T")

MAX_READINGS = 3
BACKOFF_SECONDS = (0.5, 1, 2)
# Together over a minute, which is how long most providers' windows are.
RATE_LIMIT_SECONDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)


class Turn:
    """A slot at an endpoint. It is held until the reply is saved, so a crash loses only that many calls."""

    def __init__(self, endpoint: Endpoint, job: Job) -> None:
        self._endpoint = endpoint
        self._lane = endpoint.lane(job.key)
        self._job = job
        self._holds_slot = False
        self._has_queued = False
        self._first = False
        self.call: Call | None = None  # unless the job's calls are watched

    async def __aenter__(self) -> Self:
        self._first = await self._endpoint.follow_first_call()
        await self._take_slot()
        if self._job.calls:
            self.call = Call(self._endpoint.peer)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._give_up_slot()
        if self._job.calls and self.call:
            self._job.calls.ended(self.call)

    async def persist(self, call: Callable[[], Awaitable[T]]) -> T:
        """Make the call until it works, is turned down for good, or has used up its tries."""
        endpoint = self._endpoint
        backoffs, rate_limits = iter(BACKOFF_SECONDS), iter(RATE_LIMIT_SECONDS)
        successes, first_try, watch = endpoint.successes, True, self._job.calls
        first_failed = 0.0
        while True:
            await self._wait_for_limits()
            endpoint.learnt_pace.note_sent(sent := time.time())
            try:
                result = await (_watched(watch, self.call, call) if watch and self.call else call())
            except InputError as error:
                self._job.pause(str(error))
            except CallError as error:
                first_failed = first_failed or time.monotonic()
                if endpoint.successes > successes:  # it is serving others, so it is only busy
                    rate_limits, successes = iter(RATE_LIMIT_SECONDS), endpoint.successes
                elif not first_try and self._lane.waits_out(error, first_failed):
                    backoffs = iter(BACKOFF_SECONDS[1:])
                limited = isinstance(error, StatusError) and error.rate_limited
                self._stop_if_hopeless(error, first_try=first_try and not limited)
                await self._back_off(error, next(rate_limits if limited else backoffs, None), limited, sent)
                first_try = False
            else:
                endpoint.successes += 1
                endpoint.spacing.note_latency(time.time() - sent)
                self._lane.failures, self._lane.has_served = 0, True
                return result

    def _stop_if_hopeless(self, error: CallError, *, first_try: bool) -> None:
        """Pause the run if every call would fail too, and raise if only this one would."""
        cause, name = error.failure.cause, self._endpoint.name
        fatal = isinstance(error, StatusError) and (
            error.must_pause or error.status in self._endpoint.fatal_statuses
        )
        if fatal and cause != FAILURE_CAUSE_FILTERED:
            self._job.pause(f"{name} answered {error}")
        if cause != FAILURE_CAUSE_UNAVAILABLE:
            raise error
        if self._lane.note_failure(first_try=first_try):
            self._job.pause(f"{name} has failed {self._lane.failures} calls in a row. The last: {error}")

    async def _back_off(self, error: CallError, seconds: float | None, limited: bool, sent: float) -> None:
        """`seconds` is None when the tries are used up."""
        asked_for = error.retry_after if isinstance(error, StatusError) else None
        if held := asked_for or (limited and seconds):
            if limited and held <= LONGEST_WAIT_SECONDS:
                self._endpoint.learnt_pace.note_refused(sent, time.time(), held)
            await (self._lane.long_hold if held > LONGEST_WAIT_SECONDS else self._endpoint.hold).extend(held)
        if seconds is None:
            raise error
        if not held and self._lane.has_gone_down:  # with its slot, so that few calls trouble the endpoint
            await self._job.sleep(seconds)
        elif not held:
            self._give_up_slot()
            await self._job.sleep(seconds * random.uniform(0.5, 1))
            await self._take_slot()

    async def _wait_for_limits(self) -> None:
        endpoint, job = self._endpoint, self._job
        job.check()
        if self._has_queued:
            await endpoint.spacing.wait()
        for hold in self._lane.long_hold, endpoint.hold:
            if hold.may_apply:
                await hold.wait(job)
        while endpoint.paces or not endpoint.learnt_pace.is_idle:
            for pace in endpoint.paces:
                await pace.wait(job)
            await endpoint.learnt_pace.wait(job)
            if not await endpoint.hold.wait(job):
                break
        job.check()

    async def _take_slot(self) -> None:
        self._has_queued = self._lane.queue.locked()
        await self._lane.queue.acquire()
        await self._endpoint.slots.acquire()
        self._holds_slot = True

    def _give_up_slot(self) -> None:
        if self._first:
            self._endpoint.end_first_call()
        if self._holds_slot:
            self._holds_slot = False
            self._endpoint.slots.release()
            self._lane.queue.release()


async def _watched(watch: CallWatch, call: Call, request: Callable[[], Awaitable[T]]) -> T:
    start = time.perf_counter()
    try:
        result = await request()
    except CallError as error:
        watch.requested(call, failure_word(error), time.perf_counter() - start)
        raise
    watch.requested(call, OK, time.perf_counter() - start)
    return result
