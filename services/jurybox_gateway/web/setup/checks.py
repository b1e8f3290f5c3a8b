"""Adding, changing and removing hard checks. Each is known by its number in the suite, from 1."""

from fastapi import APIRouter, Response

from jurybox.errors import NotFoundError
from jurybox.suite.checks import FACTS
from jurybox_gateway.web.setup.check_form import KINDS, change_check, check_values
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.setup.rubrics import rubrics_page
from jurybox_proto.check_pb2 import Check
from jurybox_proto.suite_pb2 import Suite

router = APIRouter(prefix="/suites/{suite_id}/checks")


@router.get("")
async def check_form(editor: Editing, number: int = 0, kind: str = "") -> Response:
    check = _check(editor.suite, number, kind)
    return _page(editor, Form(check_values(check)), number, check.kind)


@router.post("")
async def save_check(editor: Editing, number: int = 0, kind: str = "") -> Response:
    def change(form: Form, suite: Suite) -> None:
        change_check(form, suite.checks[number - 1] if number else suite.checks.add(kind=kind))

    form, check = await Form.posted(editor.visit), _check(editor.suite, number, kind)
    if not await editor.save(form, change):
        return _page(editor, form, number, check.kind)
    return editor.to("/rubrics", "Saved the hard check.")


@router.post("/remove")
async def remove_check(editor: Editing, number: int) -> Response:
    form = await Form.posted(editor.visit)
    if not await editor.save(form, lambda _, suite: suite.checks.remove(_check(suite, number, ""))):
        return await rubrics_page(editor, form)
    return editor.to("/rubrics", "Removed the hard check.")


def _check(suite: Suite, number: int, kind: str) -> Check:
    """With no number, a new one of that kind."""
    if 1 <= number <= len(suite.checks):
        return suite.checks[number - 1]
    if number or kind not in KINDS:
        raise NotFoundError("The suite has no such check. It may have been removed.")
    return Check(kind=kind)


def _page(editor: Editor, form: Form, number: int, kind: str) -> Response:
    return editor.page("check", form, number=number, kind=kind, about=KINDS[kind], facts=FACTS)
