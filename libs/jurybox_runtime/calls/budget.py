"""Holding a run to its cap, and a project to its monthly budget.

Calls in flight when either is reached still finish, and are counted.
"""

import time
from typing import Protocol

from sqlalchemy import Connection, func, select

from jurybox_proto.suite_pb2 import Model
from jurybox_runtime.calls.prices import has_price
from jurybox_runtime.calls.recency import Recency
from jurybox_runtime.store.budgets import budget_of, spent_in, this_month
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.store.tables.gateway import runs
from jurybox_runtime.store.tables.runtime import spend
from jurybox_runtime.work.job import Job

REFRESH_SECONDS = 0.25


class _Tally:
    """Other processes' spending shows only in the database, and this one's shows there late."""

    def __init__(self) -> None:
        self.here = 0.0
        self._elsewhere = 0.0

    @property
    def total(self) -> float:
        return self.here + self._elsewhere

    def take_in(self, stored: float, here_before_reading: float) -> None:
        self._elsewhere = max(self._elsewhere, stored - here_before_reading)


class MonthlyBudget:
    """A project's, shared by its runs in this process."""

    def __init__(self, database: Database, project: str) -> None:
        self._database = database
        self._project = project
        self.usd: float | None = None
        self.tally = _Tally()
        self._month = ""
        self._stored = 0.0
        self._recency = Recency(REFRESH_SECONDS)

    @property
    def is_spent(self) -> bool:
        return self.usd is not None and self.tally.total >= self.usd

    async def refresh(self, since: float) -> None:
        await self._recency.ensure(self._read, since)

    async def _read(self) -> None:
        month, before = this_month(), self.tally.here
        self.usd, stored = await self._database.read(_standing, self._project, month)
        if month != self._month or stored < self._stored:  # or another project has taken the name
            self.tally, before = _Tally(), 0
        self.tally.take_in(stored, before)
        self._month, self._stored = month, stored


class Budget(Protocol):
    def add(self, endpoint: str, usd: float | None) -> None: ...

    async def check(self, job: Job, endpoint: str, model: Model) -> None:
        """Pause the job unless another call may be made."""


class RunBudget:
    def __init__(self, database: Database, run: RunKey, cap: float | None, monthly: MonthlyBudget) -> None:
        self._database = database
        self._run = run
        self._cap = cap
        self._monthly = monthly
        self._tally = _Tally()
        self._start = time.monotonic()
        self._recency = Recency(REFRESH_SECONDS)
        self._uncounted = ""

    def add(self, endpoint: str, usd: float | None) -> None:
        if usd is None:
            self._uncounted = endpoint
        self._tally.here += usd or 0
        self._monthly.tally.here += usd or 0

    async def check(self, job: Job, endpoint: str, model: Model) -> None:
        # A run never goes by a reading from before it began.
        await self._monthly.refresh(self._start)
        if self._objection(endpoint, model):
            await self._monthly.refresh(time.monotonic())  # it may have been raised for this very run
            if objection := self._objection(endpoint, model):
                job.pause(objection)
        if self._cap is not None:
            await self._check_cap(job, self._cap)

    def _objection(self, endpoint: str, model: Model) -> str:
        if (usd := self._monthly.usd) is None:
            return ""
        budget = f"the monthly budget of the project {self._run.project}, ${usd:g},"
        if not has_price(model):
            return f"{endpoint} has no known price, so {budget} cannot be kept. Add its `price` to the suite."
        if self._uncounted:
            return f"{self._uncounted} reports no token counts, so {budget} cannot be kept. Use another."
        return f"T{budget[1:]} is spent. An operator can raise it." * self._monthly.is_spent

    async def _check_cap(self, job: Job, cap: float) -> None:
        if self._uncounted:
            job.pause(
                f"{self._uncounted} reports no token counts, so max_spend cannot be kept. Remove the cap."
            )
        await self._recency.ensure(self._read)
        if self._tally.total >= cap:
            job.pause(f"The run has reached its spending cap of ${cap:g}. Raise max_spend, or --max-spend.")

    async def _read(self) -> None:
        before = self._tally.here
        self._tally.take_in(await self._database.read(_spent, self._run), before)


def _standing(connection: Connection, project: str, month: str) -> tuple[float | None, float]:
    return budget_of(connection, project), spent_in(connection, project, month)


def _spent(connection: Connection, run: RunKey) -> float:
    """The runs of a release share one cap."""
    release = RunKey(run.project, connection.scalar(select(runs.c.parent).where(run.owns(runs))) or run.run)
    sharing = (connection.scalar(select(runs.c.children).where(release.owns(runs))) or run.run).split()
    query = select(func.sum(spend.c.usd)).where(spend.c.project == run.project, spend.c.run.in_(sharing))
    return float(connection.scalar(query) or 0)
