"""Step 5: rubrics, labelled responses, the sample and the spending cap."""

from fastapi import APIRouter, Response

from jurybox.errors import InputError, NotFoundError
from jurybox.phrases import counted
from jurybox.suite.settled import DEFAULT_SAMPLE_SIZE, expanded
from jurybox_gateway.web.setup import rubric_form
from jurybox_gateway.web.setup.check_form import KINDS
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.endpoint_forms import helping_models
from jurybox_gateway.web.setup.form import Form, numbers_of
from jurybox_proto.service_pb2 import KeepLabelsRequest, ListPresetsRequest
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_proto.suites_pb2 import FILE_ROLE_CALIBRATION, DeleteSuiteFileRequest

router = APIRouter(prefix="/suites/{suite_id}/rubrics")


@router.get("")
async def rubrics(editor: Editing) -> Response:
    return await rubrics_page(editor)


@router.post("")
async def save_limits(editor: Editing) -> Response:
    def change(form: Form, suite: Suite) -> None:
        form.set_number(suite, "sample_size", whole=True)
        form.set_number(suite, "reviewers", whole=True)
        form.set_number(suite, "max_spend")

    form = await Form.posted(editor.visit)
    return editor.to("/run") if await editor.save(form, change) else await rubrics_page(editor, form, form)


@router.post("/presets")
async def add_presets(editor: Editing) -> Response:
    def change(form: Form, suite: Suite) -> None:
        if not form.all("presets"):
            raise InputError("Tick at least one rubric to add.")
        suite.rubrics.extend(
            Rubric(preset=name, judges=helping_models(suite)) for name in form.all("presets")
        )

    form = await Form.posted(editor.visit)
    if not await editor.save(form, change):
        return await rubrics_page(editor, form)
    return editor.to("/rubrics", f"Added {counted(len(form.all('presets')), 'rubric')}.")


@router.get("/edit")
async def rubric(editor: Editing, name: str = "") -> Response:
    shown = _named(editor.suite, name) if name else Rubric(judges=helping_models(editor.suite))
    return _form(editor, Form(rubric_form.rubric_values(shown)), name)


@router.post("/edit")
async def save_rubric(editor: Editing, name: str = "") -> Response:
    def change(form: Form, suite: Suite) -> None:
        rubric_form.change_rubric(form, _named(suite, name) if name else suite.rubrics.add())

    form = await Form.posted(editor.visit)
    if not await editor.save(form, change):
        return _form(editor, form, name)
    return editor.to("/rubrics", f"Saved the rubric {form['name']}.")


@router.post("/remove")
async def remove_rubric(editor: Editing) -> Response:
    form = await Form.posted(editor.visit)
    name = form.exact("removed")
    if not await editor.save(form, lambda _, suite: suite.rubrics.remove(_named(suite, name))):
        return await rubrics_page(editor, form)
    return editor.to("/rubrics", f"Removed the rubric {name}. Its labels stay under its name.")


@router.post("/keep-labels")
async def keep_labels(editor: Editing) -> Response:
    form = await Form.posted(editor.visit)
    if form["etag"] != editor.kept.etag:
        return editor.to("/rubrics", "The suite has changed, so no label was brought back. Look at it again.")
    kept = await editor.visit.api.keep_labels(
        KeepLabelsRequest(suite=editor.suite, rubric=form.exact("rubric"))
    )
    gone = f" {counted(kept.left_aside, 'label')} cannot come back, since that option is gone."
    return editor.to("/rubrics", f"Brought back {counted(kept.kept, 'label')}.{gone * bool(kept.left_aside)}")


@router.post("/remove-labels")
async def remove_labelled_responses(editor: Editing) -> Response:
    form = await Form.posted(editor.visit)
    if not await editor.save(form, lambda _, suite: suite.ClearField("calibration")):
        return await rubrics_page(editor, form)
    await editor.visit.api.delete_suite_file(
        DeleteSuiteFileRequest(id=editor.kept.id, role=FILE_ROLE_CALIBRATION)
    )
    return editor.to("/rubrics", "The suite no longer has a file of labelled responses.")


async def rubrics_page(editor: Editor, form: Form | None = None, limits: Form | None = None) -> Response:
    chosen = list(map(expanded, editor.suite.rubrics))
    presets = (await editor.visit.api.list_presets(ListPresetsRequest())).presets
    return editor.page(
        "rubrics",
        form,
        rubrics=chosen,
        presets=[preset for preset in presets if all(preset.name != each.name for each in chosen)],
        limits=limits or Form(numbers_of(editor.suite, "sample_size", "reviewers", "max_spend")),
        labelled=editor.files(FILE_ROLE_CALIBRATION).get(""),
        kinds=KINDS,
        usual_sample=DEFAULT_SAMPLE_SIZE,
    )


def _named(suite: Suite, name: str) -> Rubric:
    for each in suite.rubrics:
        if expanded(each).name == name:
            return each
    raise NotFoundError(f"The suite has no rubric {name!r}. It may have been removed or renamed.")


def _form(editor: Editor, form: Form, name: str) -> Response:
    judges = sorted({*helping_models(editor.suite), *editor.suite.judges})
    rows = rubric_form.option_rows(form) + [rubric_form.OptionRow()] * rubric_form.SPARE_ROWS
    has_prompt = any(each.prompt and expanded(each).name == name for each in editor.suite.rubrics)
    return editor.page("rubric", form, name=name, judges=judges, rows=rows, has_prompt=has_prompt)
