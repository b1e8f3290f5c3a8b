"""A run's themes, each theme's failures, and the buttons that order them and their cases."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from jurybox.api import run_upload
from jurybox.errors import InputError, NotFoundError
from jurybox_gateway.themes.files import FILES
from jurybox_gateway.themes.order import MOST_CASES
from jurybox_gateway.web.fetching import run_of
from jurybox_gateway.web.results.folding import protects_a_sample
from jurybox_gateway.web.results.reading import LARGEST_NUMBER, RevisionNumber, read
from jurybox_gateway.web.visit import AsEditor, AsViewer, Text, Visit
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.themes_pb2 import GetThemesRequest, GetThemesResponse, ThemeCasesOrder, ThemesOrder

router = APIRouter(prefix="/runs/{run_id}/themes")
FAILURES_ON_A_PAGE = 25


@router.get("")
async def themes(
    visit: AsViewer, run_id: str, revision: RevisionNumber = 0, reveal: bool = False
) -> Response:
    reading = await read(visit, run_id, revision)
    if reading.report is None:
        return visit.page("themes/themes.html", reading=reading)
    found = await _found(visit, run_id, revision)
    unfinished = None
    if found.unfinished_order_id:
        unfinished = await run_of(visit, found.unfinished_order_id)
    context = await _context(visit, found, revision, reveal)
    return visit.page("themes/themes.html", unfinished=unfinished, **context)


@router.post("")
async def find_themes(visit: AsEditor, run_id: str, revision: RevisionNumber = 0, way: Text = "") -> Response:
    return await _place(visit, ThemesOrder(run_id=run_id, revision=revision, without_model=way != "model"))


@router.get("/download/{name}")
async def download(visit: AsViewer, run_id: str, name: str, revision: RevisionNumber = 0) -> Response:
    found = await _found(visit, run_id, revision)
    if name not in FILES or not found.order_id:
        raise NotFoundError("There is no such file. Find the run's themes first.")
    return visit.download(name, FILES[name](found.themes))


@router.get("/{number}")
async def theme(
    visit: AsViewer,
    run_id: str,
    number: int,
    revision: RevisionNumber = 0,
    reveal: bool = False,
    start: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
) -> Response:
    return await _theme_page(visit, run_id, number, revision, reveal, start)


@router.post("/{number}/cases")
async def make_cases(
    visit: AsEditor,
    run_id: str,
    number: int,
    revision: RevisionNumber = 0,
    order_id: Text = "",
    way: Text = "",
    count: Text = "",
) -> Response:
    writes = way == "model"
    try:
        if writes and not (count.strip().isdecimal() and 1 <= float(count) <= MOST_CASES):
            raise InputError(f"The number of cases must be between 1 and {MOST_CASES:,}.")
        cases = ThemeCasesOrder(order_id=order_id, count=int(float(count)) if writes else 0)
        cases.theme = min(max(number, 0), LARGEST_NUMBER)
        order = ThemesOrder(run_id=run_id, revision=revision, without_model=not writes, cases=cases)
        return await _place(visit, order)
    except InputError as error:
        return await _theme_page(visit, run_id, number, revision, refusal=str(error), typed=count)


async def _theme_page(
    visit: Visit,
    run_id: str,
    number: int,
    revision: int,
    reveal: bool = False,
    start: int = 0,
    refusal: str = "",
    typed: str = "10",
) -> Response:
    found = await _found(visit, run_id, revision)
    if not 1 <= number <= len(found.themes.themes):
        raise NotFoundError(f"This run has no theme {number}.")
    return visit.page(
        "themes/theme.html",
        400 if refusal else 200,
        theme=found.themes.themes[number - 1],
        start=start,
        size=FAILURES_ON_A_PAGE,
        refusal=refusal,
        typed=typed,
        **await _context(visit, found, revision, reveal),
    )


async def _found(visit: Visit, run_id: str, revision: int) -> GetThemesResponse:
    return await visit.api.get_themes(GetThemesRequest(run_id=run_id, revision=revision))


async def _context(visit: Visit, found: GetThemesResponse, revision: int, reveal: bool) -> dict[str, Any]:
    """Of the run that the themes are about, which for a release is its candidate's."""
    reading = await read(visit, found.run_id, revision)
    by_jury = any(theme.jury_only for theme in found.themes.themes)
    folded = by_jury and not reveal and await protects_a_sample(visit, reading)
    return {"reading": reading, "found": found, "reveal": int(reveal), "folded": folded}


async def _place(visit: Visit, order: ThemesOrder) -> Response:
    submitted = await visit.api.submit_run(run_upload(RunSpec(order=Order(themes=order)), ()))
    return visit.redirect(f"/runs/{submitted.run.id}")
