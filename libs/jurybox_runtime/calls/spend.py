"""Counting a run's calls, tokens and dollars, and its project's dollars in the month."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Executable, Table

from jurybox_runtime.calls.prices import Usage
from jurybox_runtime.store.budgets import this_month
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RunKey, Values, execute_all, upsert
from jurybox_runtime.store.tables.projects import monthly_spend
from jurybox_runtime.store.tables.runtime import spend

if TYPE_CHECKING:
    from jurybox_runtime.telemetry.metrics import Metrics

_KEY = ("project", "run", "role", "name")
AMOUNTS = ("calls", "cached", "unpriced", "input_tokens", "output_tokens", "usd")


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
    dialect, totals, month = connection.dialect.name, _totals(entries), this_month()
    execute_all(connection, _adding(dialect, spend), totals)
    if paid := [
        {"project": row["project"], "month": month, "usd": row["usd"]} for row in totals if row["usd"]
    ]:
        execute_all(connection, _adding(dialect, monthly_spend), paid)


def count_spend(metrics: "Metrics", saved: list[Entry]) -> None:
    for row in _totals([values for writer, values in saved if writer is add_spend]):
        metrics.spent(row, row["role"])


def _totals(entries: list[Values]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry["key"]].append(entry["amounts"])
    return [
        dict(zip(_KEY + AMOUNTS, (*key, *map(sum, zip(*amounts, strict=True))), strict=True))
        for key, amounts in sorted(groups.items())
    ]


@cache
def _adding(dialect: str, table: Table) -> Executable:
    statement = upsert(dialect, table)
    totals = {name: table.c[name] + statement.excluded[name] for name in AMOUNTS if name in table.c}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=totals)
