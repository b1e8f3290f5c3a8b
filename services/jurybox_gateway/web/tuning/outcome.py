"""What a tuning found, and adopting its prompt."""

from fastapi import APIRouter, Response

from jurybox.errors import ConflictError, NotFoundError
from jurybox.phrases import word_for
from jurybox.suite.settled import settled
from jurybox_gateway.web.fetching import generation_of, run_of, suite_named
from jurybox_gateway.web.visit import AsEditor, AsViewer, Visit
from jurybox_proto.browsing_pb2 import ListRevisionsRequest
from jurybox_proto.run_pb2 import RUN_KIND_TUNING, Run
from jurybox_proto.suite_pb2 import Judge, Suite
from jurybox_proto.suites_pb2 import KeptSuite, SaveSuiteRequest
from jurybox_proto.tuning_pb2 import Tuning, TuningVerdict

router = APIRouter(prefix="/tuning/{run_id}")


@router.get("")
async def outcome(visit: AsViewer, run_id: str) -> Response:
    run = await _run(visit, run_id)
    generation, kept = await generation_of(visit, run.id), await _kept(visit, run)
    tuning = generation.tuning
    return visit.page(
        "tuning/outcome.html",
        run=run,
        generation=generation,
        tuning=tuning,
        verdict=word_for(TuningVerdict, tuning.verdict),
        kept=kept,
        adopted=kept is not None and _is_adopted(kept.suite, tuning),
        history=await visit.api.list_revisions(ListRevisionsRequest(run_id=run.id)),
    )


@router.post("/adopt")
async def adopt(visit: AsEditor, run_id: str) -> Response:
    run = await _run(visit, run_id)
    tuning = (await generation_of(visit, run.id)).tuning
    kept = await suite_named(visit, run.suite)
    if not _is_adopted(kept.suite, tuning):
        _seat(kept.suite, tuning)
        await visit.api.save_suite(SaveSuiteRequest(id=kept.id, etag=kept.etag, suite=kept.suite))
    return visit.redirect(f"/tuning/{run.id}", "The suite is saved.")


def _is_adopted(suite: Suite, tuning: Tuning) -> bool:
    listed = any(each.name == tuning.rubric and tuning.entry_name in each.judges for each in suite.rubrics)
    return listed and suite.judges.get(tuning.entry_name) == tuning.entry


def _seat(suite: Suite, tuning: Tuning) -> None:
    """The tuned judge takes the other's place under this rubric alone."""
    if not tuning.HasField("entry"):
        raise ConflictError("This tuning has no prompt to adopt.")
    whole = settled(suite)
    present = whole.judges.get(tuning.judge, Judge())
    numbers = [
        number
        for number, each in enumerate(whole.rubrics)
        if each.name == tuning.rubric and tuning.judge in each.judges
    ]
    unchanged = (present.model, present.instructions) == (tuning.entry.model, tuning.present_instructions)
    if not (numbers and unchanged) or whole.judges.get(tuning.entry_name, tuning.entry) != tuning.entry:
        raise ConflictError(
            f"The judges of {tuning.rubric} have changed since this tuning, so nothing was saved. Tune again."
        )
    suite.judges[tuning.entry_name].CopyFrom(tuning.entry)
    judges = suite.rubrics[numbers[0]].judges
    judges[list(judges).index(tuning.judge)] = tuning.entry_name


async def _run(visit: Visit, run_id: str) -> Run:
    run = await run_of(visit, run_id)
    if run.kind != RUN_KIND_TUNING:
        raise NotFoundError(f"Run {run_id} tuned no judge.")
    return run


async def _kept(visit: Visit, run: Run) -> KeptSuite | None:
    try:
        return await suite_named(visit, run.suite)
    except NotFoundError:
        return None
