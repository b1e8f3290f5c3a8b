"""A suite as YAML and as a zip: editing, downloading and uploading it."""

import asyncio
from pathlib import PurePath

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox.suite.yaml_text import MAX_SUITE_BYTES, suite_from_yaml, suite_to_yaml
from jurybox_gateway.suites.archive import SUITE
from jurybox_gateway.web.setup.editor import Editing
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.setup.unpacking import import_archive
from jurybox_gateway.web.visit import AsEditor
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.suites_pb2 import ExportSuiteRequest, SaveSuiteRequest

router = APIRouter(prefix="/suites")


@router.get("/upload")
async def upload_form(visit: AsEditor) -> Response:
    return visit.page("setup/upload.html", form=Form())


@router.post("/upload")
async def upload_suite(visit: AsEditor) -> Response:
    form = await Form.posted(visit)
    try:
        file = form.files("file")[0]
        name = file.filename or SUITE
        if PurePath(name).suffix.lower() == ".zip":
            kept = await import_archive(visit.api, name, file.file)
        else:
            suite = await asyncio.to_thread(suite_from_yaml, await file.read(MAX_SUITE_BYTES + 1), name)
            kept = (await visit.api.save_suite(SaveSuiteRequest(suite=suite))).kept
    except InputError as error:
        form.refuse(error)
        return visit.page("setup/upload.html", form.status, form=form)
    return visit.redirect(f"/suites/{kept.id}", f"Added the suite {kept.suite.name}.")


@router.get("/{suite_id}/yaml")
async def yaml_form(editor: Editing) -> Response:
    return editor.page("yaml", Form({"yaml_text": suite_to_yaml(editor.suite)}))


@router.post("/{suite_id}/yaml")
async def save_yaml(editor: Editing) -> Response:
    def change(form: Form, suite: Suite) -> None:
        suite.CopyFrom(suite_from_yaml(form.exact("yaml_text").encode(), SUITE))

    form = await Form.posted(editor.visit)
    return editor.to("/yaml", "Saved.") if await editor.save(form, change) else editor.page("yaml", form)


@router.get("/{suite_id}/suite.yaml")
async def download_yaml(editor: Editing) -> Response:
    return editor.visit.download(SUITE, suite_to_yaml(editor.suite).encode(), "application/yaml")


@router.get("/{suite_id}/suite.zip")
async def download_archive(editor: Editing) -> Response:
    parts = editor.visit.api.export_suite(ExportSuiteRequest(id=editor.kept.id))
    content = (part.content async for part in parts)
    return editor.visit.download(f"{editor.suite.name}.zip", content, "application/zip")
