"""Step 6: the estimated cost, and the start of a run."""

from fastapi import APIRouter, Response

from jurybox.errors import InputError
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION
from jurybox_proto.suites_pb2 import EstimateSuiteRequest, StartSuiteRequest

router = APIRouter(prefix="/suites/{suite_id}/run")


@router.get("")
async def estimate(editor: Editing, target: str = "") -> Response:
    return await _page(editor, Form(), target)


@router.post("")
async def start(editor: Editing, target: str = "") -> Response:
    form = await Form.posted(editor.visit)
    try:
        if form["etag"] != editor.kept.etag:
            raise InputError(
                "The suite changed after the cost was estimated. Look at the new estimate first."
            )
        request = StartSuiteRequest(id=editor.kept.id, target=target, fresh=bool(form["fresh"]))
        started = await editor.visit.api.start_suite(request)
    except InputError as error:
        form.refuse(error)
        return await _page(editor, form, target)
    news = "An unfinished run had the same target and cases, so it goes on." if started.resumed else ""
    return editor.visit.redirect(f"/runs/{started.run.id}", news)


async def _page(editor: Editor, form: Form, target: str) -> Response:
    suite, estimated = editor.suite, None
    target = (
        target
        or suite.release.baseline
        or min(suite.targets, key=lambda name: (name != "current", name), default="")
    )
    stopping = [gap for gap in editor.kept.gaps if not gap.advisory and gap.target in ("", target)]
    if not stopping:
        estimated = await editor.visit.api.estimate_suite(
            EstimateSuiteRequest(id=editor.kept.id, target=target)
        )
    runs = [run for run in editor.kept.runs if run.kind == RUN_KIND_EVALUATION and run.target == target]
    unfinished = next((run for run in runs[:1] if not run.has_finished), None)
    return editor.page("run", form, target=target, estimate=estimated, unfinished=unfinished)
