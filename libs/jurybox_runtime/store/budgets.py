"""What a project may spend in a calendar month, and what it has."""

import time

from sqlalchemy import Connection, select

from jurybox_runtime.store.tables.projects import monthly_spend, projects


def this_month() -> str:
    return time.strftime("%Y-%m", time.gmtime())


def budget_of(connection: Connection, project: str) -> float | None:
    budget: float | None = connection.scalar(select(projects.c.budget).where(projects.c.project == project))
    return budget


def spent_in(connection: Connection, project: str, month: str) -> float:
    row = monthly_spend.c.project == project, monthly_spend.c.month == month
    return connection.scalar(select(monthly_spend.c.usd).where(*row)) or 0.0
