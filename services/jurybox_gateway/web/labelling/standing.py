"""How a run's labelling stands, and what its owner can do about it."""

from collections import Counter
from contextlib import suppress

from fastapi import APIRouter, Response

from jurybox.api import run_upload
from jurybox.errors import InputError, NotFoundError
from jurybox.phrases import counted, word_for
from jurybox.suite.generator_mistakes import generator_model
from jurybox_core.gate import MIN_LABELS
from jurybox_core.planting import failures_lacking
from jurybox_gateway.web.fetching import report_of, run_of, suite_named
from jurybox_gateway.web.labelling import words
from jurybox_gateway.web.labelling.queues import queues_for
from jurybox_gateway.web.visit import AsEditor, AsViewer, Text, Visit
from jurybox_proto.generation_pb2 import Order, PlantingOrder
from jurybox_proto.review_pb2 import DrawMoreRequest, GetLabellingRequest, GetLabellingResponse
from jurybox_proto.run_pb2 import RUN_KIND_PLANTING, RunSpec, RunState
from jurybox_proto.service_pb2 import KeepLabelsRequest, ReviseRunRequest
from jurybox_proto.suite_pb2 import Suite

router = APIRouter(prefix="/runs/{run_id}/labelling")


def standing_address(run_id: str) -> str:
    return f"/runs/{run_id}/labelling"


async def suite_of(visit: Visit, run_id: str) -> Suite:
    return (await visit.api.get_labelling(GetLabellingRequest(run_id=run_id))).suite


async def standing_page(
    visit: Visit, run_id: str, template: str = "labelling/run.html", status: int = 200, **refused: str
) -> Response:
    run = await run_of(visit, run_id)
    labelling, queues, set_aside = None, [], Counter[str]()
    if run.target:
        labelling = GetLabellingResponse()
        with suppress(NotFoundError):  # it has no report yet
            labelling = await visit.api.get_labelling(GetLabellingRequest(run_id=run.id))
            queues = await queues_for(visit, run.id)
            for rubric in (await report_of(visit, run.id)).rubrics:
                set_aside[rubric.name] += rubric.calibration.set_aside
    return visit.page(
        template,
        status,
        run=run,
        state=word_for(RunState, run.state),
        labelling=labelling,
        queues=queues,
        set_aside=+set_aside,
        failures_lacking=failures_lacking,
        min_labels=MIN_LABELS,
        refused=refused,
        words=words,
    )


@router.get("")
async def standing(visit: AsViewer, run_id: str) -> Response:
    if (await run_of(visit, run_id)).kind == RUN_KIND_PLANTING:
        planted_in = (await visit.api.get_labelling(GetLabellingRequest(run_id=run_id))).run_id
        return visit.redirect(standing_address(planted_in))
    return await standing_page(visit, run_id)


@router.get("/standing")
async def standing_fragment(visit: AsViewer, run_id: str) -> Response:
    return await standing_page(visit, run_id, "labelling/standing.html")


@router.post("/draw")
async def draw_more(visit: AsEditor, run_id: str, rubric: Text, locale: Text) -> Response:
    drawn = await visit.api.draw_more(DrawMoreRequest(run_id=run_id, rubric=rubric, locale=locale))
    return visit.redirect(standing_address(run_id), f"Drew {counted(drawn.items, 'more item')} to label.")


@router.post("/revise")
async def revise(visit: AsEditor, run_id: str) -> Response:
    await visit.api.revise_run(ReviseRunRequest(run_id=run_id))
    return visit.redirect(
        standing_address(run_id), "The report is being updated. The last one stays readable."
    )


@router.post("/plant")
async def plant(visit: AsEditor, run_id: str, rubric: Text) -> Response:
    suite = await suite_of(visit, run_id)
    await _take_latest_writer(visit, suite)
    spec = RunSpec(suite=suite, order=Order(planting=PlantingOrder(run_id=run_id, rubric=rubric)))
    try:
        planting = (await visit.api.submit_run(run_upload(spec, ()))).run
    except InputError as error:
        why = str(error) if suite.generator.model else "The suite has no model to write them with."
        return await standing_page(visit, run_id, status=400, planting=why)
    return visit.redirect(f"/review/{planting.id}?queue=sample")


async def _take_latest_writer(visit: Visit, suite: Suite) -> None:
    """A run pins its suite, but a model that was chosen since needs no new run and no new sample."""
    with suppress(InputError):
        suite.generator.model = generator_model(suite)
    with suppress(InputError):  # the suite is not kept here, or has no such model
        kept = (await suite_named(visit, suite.name)).suite
        suite.generator.model = name = generator_model(kept)
        suite.models[name].CopyFrom(kept.models[name])


@router.post("/keep")
async def keep(visit: AsEditor, run_id: str, rubric: Text) -> Response:
    kept = await visit.api.keep_labels(KeepLabelsRequest(suite=await suite_of(visit, run_id), rubric=rubric))
    await visit.api.revise_run(ReviseRunRequest(run_id=run_id))
    notice = f"Brought back {counted(kept.kept, 'label')}."
    if kept.left_aside:
        notice += (
            f" {counted(kept.left_aside, 'label')} cannot come back, since the rubric has lost that option."
        )
    return visit.redirect(standing_address(run_id), notice)
