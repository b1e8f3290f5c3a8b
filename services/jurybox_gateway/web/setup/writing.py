"""Having a model write personas and cases."""

from fastapi import APIRouter, Response

from jurybox.errors import InputError, NotFoundError
from jurybox.suite.case_plan import MAX_COUNT
from jurybox_gateway.web.fetching import generation_of, run_of
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.endpoint_forms import helping_models
from jurybox_gateway.web.setup.form import Form
from jurybox_proto.generation_pb2 import CaseOrder, Order
from jurybox_proto.run_pb2 import RUN_KIND_GENERATION, RUN_STATE_RUNNING, Run
from jurybox_proto.service_pb2 import CancelRunRequest
from jurybox_proto.suites_pb2 import EstimateSuiteRequest, StartSuiteRequest

router = APIRouter(prefix="/suites/{suite_id}/write")
USUAL_COUNT = "50"


@router.get("")
async def order_form(editor: Editing, count: str = USUAL_COUNT, personas: bool = False) -> Response:
    return await _page(editor, Form({"count": count}), personas)


@router.post("")
async def start_writing(editor: Editing, personas: bool = False) -> Response:
    form = await Form.posted(editor.visit)
    if not form["estimate"]:
        try:
            request = StartSuiteRequest(id=editor.kept.id, order=Order(cases=_order(form, personas)))
            return editor.to(f"/write/{(await editor.visit.api.start_suite(request)).run.id}")
        except InputError as error:
            form.refuse(error)
    return await _page(editor, form, personas)


@router.get("/{run_id}")
async def writing(editor: Editing, run_id: str) -> Response:
    run = await _run(editor, run_id)
    return editor.page("writing", run=run, generation=await generation_of(editor.visit, run.id))


@router.get("/{run_id}/progress")
async def progress(editor: Editing, run_id: str) -> Response:
    run = await _run(editor, run_id)
    return (
        editor.page("writing_progress", run=run)
        if run.state == RUN_STATE_RUNNING
        else editor.to(f"/write/{run.id}")
    )


@router.post("/{run_id}/cancel")
async def stop_writing(editor: Editing, run_id: str) -> Response:
    await editor.visit.api.cancel_run(CancelRunRequest(run_id=(await _run(editor, run_id)).id))
    return editor.to(f"/write/{run_id}")


def _order(form: Form, personas: bool) -> CaseOrder:
    count = 0 if personas else form.number("count", whole=True)
    if not (personas or 1 <= (count or 0) <= MAX_COUNT):
        raise InputError(f"count: must be between 1 and {MAX_COUNT:,}.")
    return CaseOrder(count=count, scenarios=bool(form["scenarios"]))


async def _page(editor: Editor, form: Form, personas: bool) -> Response:
    estimate, has_model = None, bool(helping_models(editor.suite))
    try:
        if has_model and form.status == 200:
            request = EstimateSuiteRequest(id=editor.kept.id, cases=_order(form, personas))
            estimate = await editor.visit.api.estimate_suite(request)
    except InputError as error:
        form.refuse(error)
    return editor.page("write", form, personas=personas, estimate=estimate, has_model=has_model)


async def _run(editor: Editor, run_id: str) -> Run:
    run = await run_of(editor.visit, run_id)
    if (run.suite, run.kind) != (editor.suite.name, RUN_KIND_GENERATION):
        raise NotFoundError(f"Run {run_id} wrote no cases for {editor.suite.name}.")
    return run
