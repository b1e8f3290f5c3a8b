"""Step 4: reviewing personas and cases in bulk."""

import asyncio
from contextlib import closing
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from jurybox.golden_files import APPROVALS, approval_named, write_cases, write_personas
from jurybox.phrases import counted
from jurybox.selection import DIMENSIONS
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, ENTRY_KIND_PERSONA, GoldenEntry
from jurybox_proto.service_pb2 import ApproveGoldenRequest, StreamGoldenRequest
from jurybox_proto.suites_pb2 import (
    DecideGoldenRequest,
    GoldenQuery,
    ListGoldenRequest,
    MeasureSuiteCoverageRequest,
)

router = APIRouter(prefix="/suites/{suite_id}")
Nouns = Literal["cases", "personas"]
State = Literal["", "all", "pending", "approved", "rejected"]
KINDS = {"cases": ENTRY_KIND_CASE, "personas": ENTRY_KIND_PERSONA}
FILTERS = ("locale", *DIMENSIONS, "tag")
PAGE_SIZE = 50
MEASURED_AT_ONCE = 1000


@router.get("/coverage")
async def coverage(editor: Editing, show: Literal["", "page", "figures"] = "") -> Response:
    if not show and editor.kept.approved_cases + editor.kept.pending_cases > MEASURED_AT_ONCE:
        return editor.page("coverage")
    measured = await editor.visit.api.measure_suite_coverage(MeasureSuiteCoverageRequest(id=editor.kept.id))
    dimensions = groupby(measured.coverage.dimensions, lambda count: count.dimension)
    groups = {name: list(counts) for name, counts in dimensions}
    template = "coverage_figures" if show == "figures" else "coverage"
    return editor.page(template, coverage=measured.coverage, dimensions=groups)


@router.get("/{nouns}")
async def entries(
    editor: Editing, nouns: Nouns, state: State = "", page: Annotated[int, Query(ge=1, le=10**6)] = 1
) -> Response:
    state = state or ("pending" if nouns == "cases" and editor.kept.pending_cases else "all")
    request = ListGoldenRequest(query=_query(editor, nouns, state), page_size=PAGE_SIZE)
    request.skip = (page - 1) * PAGE_SIZE
    listing = await editor.visit.api.list_golden(request)
    if listing.total and not listing.entries:
        last = -(-listing.total // PAGE_SIZE)
        return editor.visit.redirect(editor.link(f"/{nouns}", state=state, page=last, **_narrowing(editor)))
    values = {name: list(counts) for name, counts in groupby(listing.values, lambda count: count.dimension)}
    context = {"state": state, "page": page, "skip": request.skip, "narrowing": _narrowing(editor)}
    return editor.page("entries", nouns=nouns, listing=listing, values=values, states=APPROVALS, **context)


@router.post("/{nouns}/decide")
async def decide(editor: Editing, nouns: Nouns, state: State = "", page: int = 1) -> Response:
    api, form = editor.visit.api, await Form.posted(editor.visit)
    decision, names = form["all"] or form["ticked"], form.all("names")
    approval = approval_named(decision, "The decision")
    back = editor.link(f"/{nouns}", state=state, page=page, **_narrowing(editor))
    if form["all"]:
        query, version = _query(editor, nouns, state), form.number("version", whole=True)
        request = DecideGoldenRequest(query=query, version=version, approval=approval)
        change, back = (await api.decide_golden(request)).change, editor.link(f"/{nouns}")
    elif names:
        named = ApproveGoldenRequest(
            suite=editor.suite.name, kind=KINDS[nouns], names=names, approval=approval
        )
        change = (await api.approve_golden(named)).change
    else:
        return editor.visit.redirect(back, "No row was ticked, so nothing changed.")
    return editor.visit.redirect(back, f"{decision.capitalize()} {counted(change.changed, nouns[:-1])}.")


@router.get("/{nouns}/export")
async def export(editor: Editing, nouns: Nouns, kind: Literal["xlsx", "csv", "jsonl"] = "xlsx") -> Response:
    request = StreamGoldenRequest(suite=editor.suite.name, kind=KINDS[nouns])
    with TemporaryDirectory() as folder, closing(Spool(GoldenEntry)) as spool:
        async for part in editor.visit.api.stream_golden(request):
            for entry in part.entries:
                spool.append(entry)
        path = Path(folder, f"{nouns}.{kind}")
        await asyncio.to_thread(write_cases if nouns == "cases" else write_personas, path, spool)
        return await editor.visit.download_file(f"{editor.suite.name}-{path.name}", path)


def _narrowing(editor: Editor) -> dict[str, str]:
    given = editor.visit.request.query_params
    return {name: given[name] for name in ("search", *FILTERS) if given.get(name)}


def _query(editor: Editor, nouns: str, state: str) -> GoldenQuery:
    narrowing = _narrowing(editor)
    query = GoldenQuery(suite=editor.suite.name, kind=KINDS[nouns], search=narrowing.pop("search", ""))
    query.approval = approval_named("" if state == "all" else state)
    for name, value in narrowing.items():
        query.filter.conditions.add(name=name, values=[value])
    return query
