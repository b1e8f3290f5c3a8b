"""One run: its progress, its report and its judges."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from jurybox.errors import ConflictError, InputError
from jurybox_gateway.pages.answer import answer
from jurybox_gateway.pages.stages import GENERATOR_KINDS
from jurybox_gateway.web.fetching import generation_of, run_of
from jurybox_gateway.web.results.reading import RevisionNumber, read
from jurybox_gateway.web.visit import AsEditor, AsViewer, Visit
from jurybox_proto import run_pb2
from jurybox_proto.browsing_pb2 import ListRevisionsRequest, ResumeRunRequest
from jurybox_proto.service_pb2 import CancelRunRequest

router = APIRouter(prefix="/runs/{run_id}")


@router.get("")
async def overview(visit: AsViewer, run_id: str, revision: RevisionNumber = 0) -> Response:
    return await _overview(visit, run_id, revision)


@router.get("/progress/{part}")
async def progress(visit: AsViewer, run_id: str, part: Literal["stage", "bar"]) -> Response:
    """In two parts, so that a screen reader announces each stage and not each count."""
    run = await run_of(visit, run_id)
    return visit.page("results/progress_part.html", run=run, part=part)


@router.get("/judges")
async def judges(visit: AsViewer, run_id: str, revision: RevisionNumber = 0) -> Response:
    return visit.page("results/judges.html", reading=await read(visit, run_id, revision))


@router.post("/cancel")
async def cancel(visit: AsEditor, run_id: str) -> Response:
    run = (await visit.api.cancel_run(CancelRunRequest(run_id=run_id))).run
    stopping = run.state == run_pb2.RUN_STATE_RUNNING
    notice = (
        "The run stops once the calls in flight are saved." if stopping else "The run had already stopped."
    )
    return visit.redirect(f"/runs/{run.id}", notice)


@router.post("/resume")
async def resume(visit: AsEditor, run_id: str, max_spend: Annotated[str, Form()] = "") -> Response:
    try:
        request = ResumeRunRequest(run_id=run_id, max_spend=_amount(max_spend))
        run = (await visit.api.resume_run(request)).run
    except ConflictError:  # someone else resumed it first
        return visit.redirect(f"/runs/{run_id}", "The run had already gone on.")
    except InputError as error:
        return await _overview(visit, run_id, 0, refusal=str(error), typed=max_spend)
    return visit.redirect(f"/runs/{run.id}")


async def _overview(visit: Visit, run_id: str, revision: int, refusal: str = "", typed: str = "") -> Response:
    reading = await read(visit, run_id, revision)
    run = reading.run
    if run.kind == run_pb2.RUN_KIND_RELEASE and not refusal:
        return visit.redirect(f"/releases/{run.id}")
    if run.kind == run_pb2.RUN_KIND_TUNING and not refusal:
        return visit.redirect(f"/tuning/{run.id}")
    generates = run.kind in GENERATOR_KINDS
    return visit.page(
        "results/generation.html" if generates else "results/run.html",
        400 if refusal else 200,
        reading=reading,
        run=run,
        history=await visit.api.list_revisions(ListRevisionsRequest(run_id=run.id)),
        answer=reading.report and answer(reading.report),
        generation=await generation_of(visit, run.id) if generates else None,
        refusal=refusal,
        typed=typed,
    )


def _amount(typed: str) -> float | None:
    try:
        amount = float(typed) if typed.strip() else None
        if amount is None or 0 < amount < float("inf"):
            return amount
    except ValueError:
        pass
    raise InputError("The spending cap must be a number of US dollars above 0, such as 25 or 2.50.")
