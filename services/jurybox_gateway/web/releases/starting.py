"""Naming a change, and starting its release."""

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from jurybox.errors import InputError
from jurybox.suite.policy import CHANGES, policy_of
from jurybox.suite.policy_terms import policy_terms
from jurybox_gateway.web.fetching import suite_named
from jurybox_gateway.web.visit import AsEditor, Visit
from jurybox_proto.release_pb2 import StartReleaseRequest
from jurybox_proto.run_pb2 import RUN_KIND_EVALUATION
from jurybox_proto.suites_pb2 import KeptSuite

router = APIRouter(prefix="/releases/new")


@router.get("")
async def form(visit: AsEditor, suite: str = "") -> Response:
    if not suite:
        return visit.redirect("/suites", "Choose the suite to release with.")
    kept = await suite_named(visit, suite)
    release, names = kept.suite.release, sorted(kept.suite.targets)
    baseline = release.baseline or next(iter(names[:-1]), "")
    candidate = release.candidate or next((name for name in reversed(names) if name != baseline), "")
    return _page(visit, kept, FormData(baseline=f"target:{baseline}", candidate=candidate))


@router.post("")
async def start(visit: AsEditor, suite: str) -> Response:
    kept, typed = await suite_named(visit, suite), await visit.form()
    try:
        if typed.get("etag") != kept.etag:
            raise InputError("The suite changed after this page was opened. Look at its policy again first.")
        started = await visit.api.start_release(_request(kept, typed))
    except InputError as error:
        return _page(visit, kept, typed, str(error))
    news = "An unfinished release had the same versions, cases and policy, so it goes on."
    return visit.redirect(f"/releases/{started.run_id}", news if started.resumed else "")


def _request(kept: KeptSuite, typed: FormData) -> StartReleaseRequest:
    def text(name: str) -> str:
        return str(typed.get(name, "")).replace("\r\n", "\n").strip()

    request = StartReleaseRequest(suite_id=kept.id, candidate=text("candidate"), fresh="fresh" in typed)
    order, (kind, _, baseline) = request.order, text("baseline").partition(":")
    order.baseline, order.baseline_run = ("", baseline) if kind == "run" else (baseline, "")
    order.note, order.commit = text("note"), text("commit")
    order.changes.extend(map(str, typed.getlist("changes")))
    if tags := [tag for tag in map(str.strip, text("tags").split(",")) if tag]:
        request.select.conditions.add(name="tag", values=tags)
    return request


def _page(visit: Visit, kept: KeptSuite, typed: FormData, refusal: str = "") -> Response:
    earlier = [
        run
        for run in kept.runs
        if run.has_finished and not run.parent and (run.kind == RUN_KIND_EVALUATION or run.children)
    ]
    return visit.page(
        "releases/new.html",
        400 if refusal else 200,
        kept=kept,
        typed=typed,
        refusal=refusal,
        earlier=earlier,
        changes=CHANGES,
        terms=list(policy_terms(policy_of(kept.suite))),
    )
