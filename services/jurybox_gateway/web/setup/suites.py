"""The list of suites, and each suite's own page."""

from fastapi import APIRouter, Response

from jurybox.errors import NotFoundError
from jurybox_gateway.web.fetching import suite_named, suite_with_id
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.visit import AsEditor, AsViewer
from jurybox_proto import suites_pb2 as api

router = APIRouter(prefix="/suites")


@router.get("")
async def list_suites(visit: AsViewer) -> Response:
    suites = (await visit.api.list_suites(api.ListSuitesRequest())).suites
    return visit.page("setup/list.html", suites=suites)


@router.get("/find")
async def find_suite(visit: AsViewer, name: str) -> Response:
    try:
        kept = await suite_named(visit, name)
    except NotFoundError:
        suites = (await visit.api.list_suites(api.ListSuitesRequest())).suites
        if all(each.suite.name != name for each in suites):
            raise
        return visit.page("setup/adopt.html", name=name)
    return visit.redirect(f"/suites/{kept.id}")


@router.post("/adopt")
async def adopt_suite(visit: AsEditor) -> Response:
    name = (await Form.posted(visit)).exact("name")
    kept = (await visit.api.adopt_suite(api.AdoptSuiteRequest(name=name))).kept
    return visit.redirect(f"/suites/{kept.id}", "The suite is now kept here, as its latest run had it.")


@router.get("/{suite_id}")
async def show_suite(visit: AsViewer, suite_id: str) -> Response:
    kept = await suite_with_id(visit, suite_id)
    return Editor(visit, kept).page("suite")


@router.post("/{suite_id}/delete")
async def delete_suite(editor: Editing) -> Response:
    etag = (await Form.posted(editor.visit))["etag"]
    await editor.visit.api.delete_suite(api.DeleteSuiteRequest(id=editor.kept.id, etag=etag))
    return editor.visit.redirect("/suites", f"Deleted the settings and files of {editor.suite.name}.")
