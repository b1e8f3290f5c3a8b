"""The page on which an operator adds and deletes projects, and sets their budgets."""

from typing import Any

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox_gateway.conventions.page_tokens import all_pages
from jurybox_gateway.web.errors import status_of
from jurybox_gateway.web.visit import AsOperator, Text, Visit
from jurybox_proto import projects_pb2 as api

router = APIRouter(prefix="/projects")


@router.get("")
async def projects(visit: AsOperator) -> Response:
    return await _page(visit)


@router.post("")
async def create(visit: AsOperator, name: Text = "", budget: Text = "") -> Response:
    try:
        await visit.api.create_project(api.CreateProjectRequest(project=name.strip(), budget=_usd(budget)))
    except InputError as error:
        return await _page(visit, status_of(error), name=name, budget=budget, error=str(error))
    return visit.redirect(f"/people?project={name.strip()}", "The project is ready. Invite its first admin.")


@router.post("/{name}/budget")
async def set_budget(visit: AsOperator, name: str, budget: Text = "") -> Response:
    try:
        await visit.api.set_budget(api.SetBudgetRequest(project=name, budget=_usd(budget)))
    except InputError as error:
        return await _page(visit, status_of(error), error=str(error))
    return visit.redirect("/projects", f"The budget of {name} is {'set' if budget.strip() else 'lifted'}.")


@router.get("/{name}/delete")
async def confirm_deletion(visit: AsOperator, name: str) -> Response:
    return visit.page("administration/deleting.html", name=name, typed="", error="")


@router.post("/{name}/delete")
async def delete(visit: AsOperator, name: str, typed: Text = "") -> Response:
    try:
        if typed.strip() != name:
            raise InputError("That is not the project's name, so nothing was deleted.")
        await visit.api.delete_project(api.DeleteProjectRequest(project=name))
    except InputError as error:
        shown = {"name": name, "typed": typed, "error": str(error)}
        return visit.page("administration/deleting.html", status_of(error), **shown)
    return visit.redirect("/projects", f"The project {name} is deleted.")


def _usd(text: str) -> float | None:
    try:
        return float(text) if text.strip() else None
    except ValueError:
        raise InputError(
            "A budget is a number of US dollars, such as 250. Leave it empty for no limit."
        ) from None


async def _page(visit: Visit, status: int = 200, **shown: Any) -> Response:
    every = (await all_pages(visit.api.list_projects, api.ListProjectsRequest())).projects
    blank = {"error": "", "name": "", "budget": ""}
    return visit.page("administration/projects.html", status, projects=every, **blank | shown)
