"""Choosing a judge to tune, and its budget."""

import json

from fastapi import APIRouter, Response

from jurybox.errors import InputError, NotFoundError
from jurybox.suite.settled import judge_models, settled
from jurybox_gateway.intake.tuning_order import DEFAULT_MAX_CALLS, DEFAULT_ROUNDS, MOST_ROUNDS
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.fetching import suite_named
from jurybox_gateway.web.setup.form import Form, numbers_of
from jurybox_gateway.web.visit import AsEditor, Visit
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.suites_pb2 import KeptSuite, StartSuiteRequest
from jurybox_proto.tuning_pb2 import TuningOrder

router = APIRouter(prefix="/tuning/new")


@router.get("")
async def order_form(visit: AsEditor, suite: str, rubric: str = "", judge: str = "") -> Response:
    try:
        kept = await suite_named(visit, suite)
    except NotFoundError:
        return visit.redirect(with_query("/suites/find", name=suite))
    usual = {"rounds": str(DEFAULT_ROUNDS), "max_calls": str(DEFAULT_MAX_CALLS)}
    form = Form({"judge": json.dumps([rubric, judge]), **usual, **numbers_of(kept.suite, "max_spend")})
    return _page(visit, kept, form)


@router.post("")
async def start_tuning(visit: AsEditor, suite: str) -> Response:
    kept, form = await suite_named(visit, suite), await Form.posted(visit)
    try:
        request = StartSuiteRequest(id=kept.id, order=Order(tuning=_order(kept, form)))
        return visit.redirect(f"/tuning/{(await visit.api.start_suite(request)).run.id}")
    except InputError as error:
        form.refuse(error)
    return _page(visit, kept, form)


def _order(kept: KeptSuite, form: Form) -> TuningOrder:
    if (chosen := _choices(kept).get(form["judge"])) is None:
        raise InputError("judge: choose one of the suite's judges.")
    order = TuningOrder(rubric=chosen[0], judge=chosen[1])
    for name in "rounds", "max_calls", "max_spend":
        form.set_number(order, name, whole=name != "max_spend")
        if form[name] and not getattr(order, name):
            raise InputError(f"{name}: must be above 0.")
    return order


def _choices(kept: KeptSuite) -> dict[str, tuple[str, str]]:
    suite = settled(kept.suite)
    pairs = ((rubric.name, judge) for rubric in suite.rubrics for judge in judge_models(suite, rubric))
    return {json.dumps(pair): pair for pair in pairs}


def _page(visit: Visit, kept: KeptSuite, form: Form) -> Response:
    choices = [(value, f"{judge}, on {rubric}") for value, (rubric, judge) in _choices(kept).items()]
    return visit.page(
        "tuning/new.html", form.status, kept=kept, form=form, choices=choices, most_rounds=MOST_ROUNDS
    )
