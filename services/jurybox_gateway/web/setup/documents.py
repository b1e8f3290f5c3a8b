"""Step 2: the knowledge base. Any other kept file is removed here too."""

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox.knowledge.reading import FORMATS
from jurybox.phrases import counted
from jurybox_gateway.web.fetching import suite_with_id
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.setup.uploads import document_from, files_upload
from jurybox_proto.suites_pb2 import FILE_ROLE_DOCUMENT, DeleteSuiteFileRequest

router = APIRouter(prefix="/suites/{suite_id}/documents")


@router.get("")
async def documents(editor: Editing) -> Response:
    return _page(editor, Form())


@router.post("")
async def upload_documents(editor: Editing) -> Response:
    """One at a time, so that a document that cannot be read holds back no other."""
    api, form, added = editor.visit.api, await Form.posted(editor.visit), []
    names = [file.filename or "" for file in form.files("documents")]
    for name, file in zip(names, form.files("documents"), strict=True):
        try:
            if names.count(name) > 1:
                raise InputError(f"Two documents are called {name}. Rename one.")
            parts = files_upload(
                editor.kept.id, FILE_ROLE_DOCUMENT, documents=[document_from(name, file.file)]
            )
            added += list((await api.put_suite_files(parts)).files)
        except InputError as error:
            form.refuse(error)
    news = (
        f"Found {counted(sum(file.count for file in added), 'passage')} in {counted(len(added), 'document')}."
    )
    if form.status == 200:
        return editor.to("/documents", news)
    editor.kept = await suite_with_id(editor.visit, editor.kept.id)
    return _page(editor, form, news if added else "")


@router.post("/remove")
async def remove_document(editor: Editing) -> Response:
    name = (await Form.posted(editor.visit)).exact("name")
    await editor.visit.api.delete_suite_file(
        DeleteSuiteFileRequest(id=editor.kept.id, role=FILE_ROLE_DOCUMENT, name=name)
    )
    return editor.to("/documents", f"Removed {name}.")


@router.post("/none")
async def do_without_documents(editor: Editing) -> Response:
    form = await Form.posted(editor.visit)
    saved = await editor.save(form, lambda _, suite: suite.application.ClearField("knowledge"))
    return editor.to("/connect") if saved else _page(editor, form)


def _page(editor: Editor, form: Form, stored: str = "") -> Response:
    return editor.page("documents", form, documents=editor.documents, accept=",".join(FORMATS), stored=stored)
