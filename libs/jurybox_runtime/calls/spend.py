"""Counting a run's calls, tokens and dollars, and holding it to its cap."""

import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Executable, func, select

from jurybox_runtime.calls.prices import Usage
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RunKey, Values, upsert
from jurybox_runtime.store.tables.runtime import spend
from jurybox_runtime.work.job import Job

if TYPE_CHECKING:
    from jurybox_runtime.telemetry.metrics import Metrics

REFRESH_SECONDS = 0.25
_KEY = ("project", "run", "role", "name")
_AMOUNTS = ("calls", "cached", "unpriced", "input_tokens", "output_tokens", "usd")


@dataclass(frozen=True)
class Spender:
    """The target or one judge, in one run."""

    run: RunKey
    role: str
    name: str

    def paid(self, usage: Usage | None, usd: float | None) -> Entry:
        tokens = (usage.input_tokens, usage.output_tokens) if usage else (0, 0)
        return self._entry(1, 0, usd is None, *tokens, usd or 0.0)

    def spared(self) -> Entry:
        return self._entry(0, 1, 0, 0, 0, 0.0)

    def _entry(self, *amounts: float) -> Entry:
        return add_spend, {"key": (self.run.project, self.run.run, self.role, self.name), "amounts": amounts}


def add_spend(connection: Connection, entries: list[Values]) -> None:
    connection.execute(_adding(connection.dialect.name), _totals(entries))


def count_spend(metrics: "Metrics", saved: list[Entry]) -> None:
    for row in _totals([values for writer, values in saved if writer is add_spend]):
        metrics.spent(row, row["role"])


def _totals(entries: list[Values]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry["key"]].append(entry["amounts"])
    return [
        dict(zip(_KEY + _AMOUNTS, (*key, *map(sum, zip(*amounts, strict=True))), strict=True))
        for key, amounts in sorted(groups.items())
    ]


@cache
def _adding(dialect: str) -> Executable:
    statement = upsert(dialect, spend)
    totals = {name: spend.c[name] + statement.excluded[name] for name in _AMOUNTS}
    return statement.on_conflict_do_update(index_elements=list(_KEY), set_=totals)


class Budget:
    """A run's cap. Calls in flight when it is reached still finish, and are counted."""

    def __init__(self, database: Database, run: RunKey, cap: float | None) -> None:
        self._database = database
        self._run = run
        self._cap = cap
        self._stored = 0.0
        self._spent_here = 0.0
        self._in_stored = 0.0
        self._next_refresh = 0.0
        self._uncounted = ""

    def add(self, endpoint: str, usd: float | None) -> None:
        if usd is None:
            self._uncounted = endpoint
        self._spent_here += usd or 0

    async def check(self, job: Job) -> None:
        if self._cap is None:
            return
        if self._uncounted:
            job.pause(
                f"{self._uncounted} reports no token counts, so max_spend cannot be kept. Remove the cap."
            )
        if time.monotonic() >= self._next_refresh:
            before = self._spent_here
            stored = await self._database.read(_spent, self._run)
            # Other processes' spending shows only in the database, and this one's shows there late.
            if stored > self._stored + before - self._in_stored:
                self._stored, self._in_stored = stored, before
            self._next_refresh = time.monotonic() + REFRESH_SECONDS
        if self._stored + self._spent_here - self._in_stored >= self._cap:
            job.pause(
                f"The run has reached its spending cap of ${self._cap:g}. Raise max_spend, or --max-spend."
            )


def _spent(connection: Connection, run: RunKey) -> float:
    return float(connection.scalar(select(func.sum(spend.c.usd)).where(run.owns(spend))) or 0)
