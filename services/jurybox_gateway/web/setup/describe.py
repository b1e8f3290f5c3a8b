"""Step 1: what the application is."""

from fastapi import APIRouter, Response

from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.visit import AsEditor
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import KeptSuite

router = APIRouter(prefix="/suites")


@router.get("/new")
async def new_suite(visit: AsEditor) -> Response:
    return Editor(visit, KeptSuite()).page("describe", Form({"locales": "en"}))


@router.post("/new")
async def create_suite(visit: AsEditor) -> Response:
    return await save_description(Editor(visit, KeptSuite()))


@router.get("/{suite_id}/describe")
async def description(editor: Editing) -> Response:
    about = editor.suite.application
    values = {"name": editor.suite.name, "purpose": about.purpose, "users": about.users}
    return editor.page("describe", Form(values | {"locales": ", ".join(about.locales)}))


@router.post("/{suite_id}/describe")
async def save_description(editor: Editing) -> Response:
    form = await Form.posted(editor.visit)
    return editor.to("/documents") if await editor.save(form, _describe) else editor.page("describe", form)


def _describe(form: Form, suite: Suite) -> None:
    suite.name = form["name"]
    suite.application.purpose, suite.application.users = form["purpose"], form["users"]
    suite.application.locales[:] = form.words("locales")
