"""Adding and finding projects, and setting their budgets."""

import re
import time

from sqlalchemy import Connection, insert, select, update

from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox_proto.projects_pb2 import Project
from jurybox_runtime.store.budgets import spent_in, this_month
from jurybox_runtime.store.statements import insert_missing, lock
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT, projects

NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
MAX_BUDGET = 10**9


def names(connection: Connection) -> list[str]:
    return sorted(
        {DEFAULT_PROJECT, *connection.scalars(select(projects.c.project).where(~projects.c.deleting))}
    )


def listed(connection: Connection) -> list[Project]:
    every = {DEFAULT_PROJECT, *connection.scalars(select(projects.c.project))}
    return [read(connection, name) for name in sorted(every)]


def read(connection: Connection, name: str) -> Project:
    query = select(projects).where(projects.c.project == name)
    row = connection.execute(query).first() if NAME.fullmatch(name) else None
    if row is None and name != DEFAULT_PROJECT:
        raise unknown(name)
    project = Project(name=name, spent=spent_in(connection, name, this_month()))
    if row is not None:
        project.MergeFrom(Project(budget=row.budget, deleting=row.deleting))
    return project


def birth(connection: Connection, name: str) -> float:
    """Tells a project from an earlier one of its name. It refuses one that is not there to be used."""
    if name == DEFAULT_PROJECT:
        return 0
    query = select(projects.c.create_time).where(projects.c.project == name, ~projects.c.deleting)
    if NAME.fullmatch(name) and (born := connection.scalar(query)):
        return float(born)
    raise unknown(name)


def unknown(name: str) -> NotFoundError:
    return NotFoundError(f"There is no project {name[:40]!r}. `jurybox projects list` shows them.")


def create(connection: Connection, name: str, budget: float | None) -> Project:
    if not NAME.fullmatch(name):
        raise InputError(
            "A project's name is up to 40 lower-case letters, digits and hyphens, such as hr-bot."
        )
    lock(connection, name, "project")
    if name == DEFAULT_PROJECT or connection.scalar(select(1).where(projects.c.project == name)):
        raise ConflictError(f"There is a project called {name} already. Choose another name.")
    connection.execute(insert(projects), _row(name))
    return set_budget(connection, name, budget)


def set_budget(connection: Connection, name: str, budget: float | None) -> Project:
    if budget is not None and not 0 <= budget <= MAX_BUDGET:
        raise InputError(f"A budget is a number of US dollars from 0 to {MAX_BUDGET:,}.")
    birth(connection, name)
    connection.execute(insert_missing(connection, projects), _row(name))
    connection.execute(update(projects).where(projects.c.project == name).values(budget=budget))
    return read(connection, name)


def _row(name: str) -> dict[str, object]:
    return {"project": name, "deleting": False, "create_time": time.time()}
