"""projects and sign-in: the operator's commands."""

from contextlib import AbstractAsyncContextManager, closing
from dataclasses import replace

from jurybox.api import Api
from jurybox.errors import InputError
from jurybox_cli.connection import connect
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say, show_table
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_gateway.people import signing_in
from jurybox_proto import projects_pb2 as api
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.store.tables.projects import INSTALLATION


async def list_projects(settings: Settings) -> Exit:
    async with _connect(settings) as calls:
        projects = (await all_pages(calls.list_projects, api.ListProjectsRequest())).projects
    rows = [
        [project.name + " (partly deleted)" * project.deleting, f"${project.spent:,.2f}", _budget(project)]
        for project in projects
    ]
    show_table(["Project", "Spent this month", "Budget"], rows)
    return Exit.DONE


async def create_project(settings: Settings, name: str, budget: float | None) -> Exit:
    async with _connect(settings) as calls:
        await calls.create_project(api.CreateProjectRequest(project=name, budget=budget))
    say(f"Added the project {name}. Set JURYBOX_PROJECT={name} to work in it.")
    return Exit.DONE


async def set_budget(settings: Settings, name: str, usd: str) -> Exit:
    try:
        request = api.SetBudgetRequest(project=name, budget=None if usd == "none" else float(usd))
    except ValueError:
        raise InputError("A budget is a number of US dollars, such as 250, or `none`.") from None
    async with _connect(settings) as calls:
        project = (await calls.set_budget(request)).project
    say(f"The monthly budget of {name} is now {_budget(project)}. It has spent ${project.spent:,.2f}.")
    return Exit.DONE


async def delete_project(settings: Settings, name: str, yes: bool) -> Exit:
    if not yes:
        raise InputError(f"This deletes all that {name} holds, its labels too. Add --yes to go ahead.")
    async with _connect(settings) as calls:
        await calls.delete_project(api.DeleteProjectRequest(project=name))
    say(f"Deleted the project {name}.")
    return Exit.DONE


async def sign_in(settings: Settings) -> Exit:
    if settings.server:
        async with _connect(settings) as calls:
            link = (await calls.create_operator_link(api.CreateOperatorLinkRequest())).link
    else:  # beside a gateway, with its settings, where no service need start
        with closing(Database(database_url(settings))) as database:
            made = await database.write(signing_in.create_link, INSTALLATION, "")
        link = signing_in.addressed(made, settings.pages_url)
    say(f"Sign in as the operator. This link works once, within a day:\n{link.url}")
    return Exit.DONE


def _connect(settings: Settings) -> AbstractAsyncContextManager[Api]:
    """JURYBOX_PROJECT may name the very project that is yet to be made."""
    return connect(replace(settings, project=""))


def _budget(project: api.Project) -> str:
    return f"${project.budget:,.2f}" if project.HasField("budget") else "none"
