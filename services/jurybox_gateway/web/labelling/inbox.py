"""The reviewer's inbox."""

from fastapi import APIRouter, Response

from jurybox_gateway.web.labelling import words
from jurybox_gateway.web.labelling.queues import has_work, queues_for
from jurybox_gateway.web.visit import AsReviewer

router = APIRouter()


@router.get("/review")
async def inbox(visit: AsReviewer, rubric: str = "", locale: str = "") -> Response:
    every = await queues_for(visit, rubric=rubric, locale=locale)
    return visit.page(
        "labelling/inbox.html",
        waiting=[each for each in every if has_work(each.queue, rubric, locale)],
        skipped=[each for each in every if each.queue.skipped and not each.queue.open],
        mine=sum(each.queue.mine for each in every),
        rubrics=sorted({name for each in every for name in each.queue.rubrics} | {rubric} - {""}),
        locales=sorted({tag for each in every for tag in each.queue.locales} | {locale} - {""}),
        rubric=rubric,
        locale=locale,
        words=words,
    )
