"""Limits on an endpoint. Retry-After and a stated rate hold across processes, and a learnt rate in one."""

import asyncio
import time
from collections import deque
from datetime import UTC, datetime

from sqlalchemy import Connection, case, select

from jurybox_runtime.calls.recency import Recency
from jurybox_runtime.calls.throttle import Throttle
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.statements import upsert
from jurybox_runtime.store.tables.runtime import endpoint_limits
from jurybox_runtime.work.job import Job

REFRESH_SECONDS = 1
SHOWN_WAIT_SECONDS = 3
LONGEST_WAIT_SECONDS = 300
LONGEST_HOLD_SECONDS = 7 * 24 * 3600
BLOCK_SECONDS = 0.2


class Hold:
    """The time before which nobody calls an endpoint."""

    def __init__(self, database: Database, project: str, key: str, host: str) -> None:
        self._database = database
        self._row = project, key
        self._host = host
        self._not_before = 0.0
        self._recency = Recency(REFRESH_SECONDS)

    async def extend(self, seconds: float) -> None:
        until = time.time() + min(seconds, LONGEST_HOLD_SECONDS)
        if until > self._not_before:
            self._not_before = until
            await self._database.write(_push_back, *self._row, until, 0)

    @property
    def may_apply(self) -> bool:
        return self._not_before > time.time() or not self._recency.holds()

    async def wait(self, job: Job) -> bool:
        """Whether there was any need to."""
        waited = False
        while (seconds := await self._remaining()) > 0:
            until = datetime.fromtimestamp(self._not_before, UTC)
            notice = (
                f"{self._host} asks for no calls until {until:%Y-%m-%d %H:%M:%S} UTC, in {_span(seconds)}."
            )
            if seconds > LONGEST_WAIT_SECONDS:
                job.pause(f"{notice} Wait, or name another model or key variable.")
            if seconds > SHOWN_WAIT_SECONDS and not job.notice:
                job.notice = notice
            await job.sleep(seconds)
            job.notice, waited = "", True
        return waited

    async def _remaining(self) -> float:
        await self._recency.ensure(self._read)
        return self._not_before - time.time()

    async def _read(self) -> None:
        stored = await self._database.read(_not_before, *self._row)
        self._not_before = max(self._not_before, stored)


class Pace:
    """Evenly spaced moments to call at, leased from the database a block at a time."""

    def __init__(self, database: Database, project: str, key: str, per_minute: float) -> None:
        self._database = database
        self._row = project, key
        self._interval = 60 / per_minute
        self._block = max(1, int(BLOCK_SECONDS / self._interval))
        self._moments: deque[float] = deque()
        self._leasing = asyncio.Lock()

    async def wait(self, job: Job) -> None:
        # Waiting under the lock leases no further ahead than the next call needs.
        async with self._leasing:
            job.check()
            while self._moments and self._moments[0] < time.time() - BLOCK_SECONDS:
                self._moments.popleft()
            if not self._moments:
                end = await self._database.write(
                    _push_back, *self._row, time.time(), self._block * self._interval
                )
                self._moments.extend(end - index * self._interval for index in range(self._block, 0, -1))
            if (seconds := self._moments.popleft() - time.time()) > 0:
                await job.sleep(seconds)


class LearntPace(Throttle):
    def __init__(self) -> None:
        super().__init__()
        self._queue = asyncio.Lock()

    async def wait(self, job: Job) -> None:
        # One at a time, so that each moment is taken at the pace that holds by then.
        async with self._queue:
            job.check()
            if seconds := self.seconds_to_wait(time.time()):
                await job.sleep(seconds)


def _push_back(connection: Connection, project: str, key: str, earliest: float, by: float) -> float:
    """Move the stored time to at least `earliest`, and then on `by` seconds."""
    stored = endpoint_limits.c.not_before
    statement = (
        upsert(connection.dialect.name, endpoint_limits)
        .values(project=project, key=key, not_before=earliest + by)
        .on_conflict_do_update(
            index_elements=list(endpoint_limits.primary_key),
            set_={"not_before": case((stored > earliest, stored), else_=earliest) + by},
        )
    )
    return float(connection.execute(statement.returning(stored)).scalar_one())


def _not_before(connection: Connection, project: str, key: str) -> float:
    row = endpoint_limits.c.project == project, endpoint_limits.c.key == key
    return connection.scalar(select(endpoint_limits.c.not_before).where(*row)) or 0.0


def _span(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
