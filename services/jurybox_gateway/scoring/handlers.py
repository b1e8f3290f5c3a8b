"""The API call that judges one response."""

from functools import cached_property

from jurybox.errors import InputError, refuse_fields, suggestion
from jurybox.records.pairs import is_pair
from jurybox_core.scale import TIE
from jurybox_gateway.intake import rows
from jurybox_gateway.requests import ProjectHandlers
from jurybox_gateway.scoring.asking import Bench
from jurybox_gateway.scoring.benches import Benches
from jurybox_gateway.scoring.reports import Standing, read_standing
from jurybox_gateway.scoring.rulings import overall, rule
from jurybox_proto import score_pb2 as api
from jurybox_proto.bus_pb2 import Ready, Span, Task
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import is_identical, item_key
from jurybox_runtime.store.grounding import ground
from jurybox_runtime.telemetry import trace_context

DEFAULT_SECONDS = 30
LONGEST_SECONDS = 600
MAX_RECORD_BYTES = 16 * 10**6


class ScoreHandlers(ProjectHandlers):
    async def score(self, request: api.ScoreRequest) -> api.ScoreResponse:
        record = _checked_record(request)
        standing = await self._database.read(read_standing, self._project, request)
        bench = await self._benches.fitting(standing.revisions, record)
        seated, pair = bench.seated, is_pair(record)
        rubrics = _chosen(seated.rubrics_for(pair=pair), request, seated.spec.suite)
        record.locale = seated.locale_of(record.locale)
        await ground(self._database, self._project, seated.spec.knowledge, record)
        response = api.ScoreResponse(
            locale=record.locale,
            run_id=seated.key.run,
            revision=seated.key.revision,
            report_time=seated.report.create_time,
            checks=() if pair else await bench.check(record),
        )
        response.stopped = any(check.status == CHECK_STATUS_FAILED for check in response.checks)
        seconds = min(request.timeout_seconds or DEFAULT_SECONDS, LONGEST_SECONDS)
        await self._add_scores(response, bench, standing, record, rubrics, seconds)
        if not pair and (passed := overall(response)) is not None:
            response.passed = passed
        return response

    async def _add_scores(
        self,
        response: api.ScoreResponse,
        bench: Bench,
        standing: Standing,
        record: Record,
        rubrics: list[Rubric],
        seconds: float,
    ) -> None:
        seated, panels = bench.seated, list[tuple[Rubric, str]]()
        for rubric in rubrics:
            jury = seated.jury(rubric.name, record.locale)
            score = response.rubrics.add(rubric=rubric.name, veto=rubric.veto)
            if response.stopped and not rubric.veto:
                score.status, score.reason = api.SCORE_STATUS_STOPPED, "The response failed a hard check."
            elif is_pair(record) and is_identical(item_key(record)):
                score.status, score.label = api.SCORE_STATUS_IDENTICAL, TIE
            elif objection := seated.objection(rubric.name, record.locale, standing.current_epochs):
                score.status, score.reason = objection
            elif jury:
                score.jury_errors.CopyFrom(jury.errors)
                panels += [(rubric, name) for name in jury.panel]
        if not panels:
            return
        ready = Ready(project=self._project, trace_context=trace_context())
        with self._runtime.telemetry.task("score", ready, Task(score=Span(end=1)), 1) as watched:
            casts = await bench.ask(record, panels, seconds, watched.calls)
        for rubric, score in zip(rubrics, response.rubrics, strict=True):
            if not score.status:
                rule(score, rubric, seated, [cast for cast in casts if cast.rubric == rubric.name])

    @cached_property
    def _benches(self) -> Benches:
        return Benches(self._runtime)


def _checked_record(request: api.ScoreRequest) -> Record:
    record = Record()
    record.CopyFrom(request.record)
    wrong = {
        ("suite", "name a suite, or else a run in run_id."): not (request.suite or request.run_id),
        ("record.input", "give what the user said."): not record.input.strip(),
        ("record.response", "give the response, or response_a and response_b."): not rows.has_response(
            record
        ),
        ("record", f"must have at most {MAX_RECORD_BYTES:,} bytes."): record.ByteSize() > MAX_RECORD_BYTES,
    }
    refuse_fields(mistake for mistake, holds in wrong.items() if holds)
    try:
        rows.check_row(record)
    except InputError as error:
        refuse_fields([("record", str(error))])
    return record


def _chosen(fitting: list[Rubric], request: api.ScoreRequest, suite: Suite) -> list[Rubric]:
    names, record = [rubric.name for rubric in fitting], request.record
    refuse_fields(
        (f"rubrics[{index}]", f"no rubric {name[:60]!r} fits this record. {suggestion(name, names)}")
        for index, name in enumerate(request.rubrics)
        if name not in names
    )
    chosen = [rubric for rubric in fitting if rubric.name in (request.rubrics or names)]
    needy = set() if record.reference else set(rows.rubrics_that_need_a_reference(suite))
    refuse_fields(
        ("record.reference", f"{rubric.name} needs one. Give it, or name the other rubrics.")
        for rubric in chosen
        if rubric.name in needy
    )
    if not is_pair(record):
        rows.check_fits_checks(record, suite)
    return chosen
