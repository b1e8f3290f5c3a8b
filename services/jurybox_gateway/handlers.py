"""What each API call does. gRPC and the embedded commands call the same handlers."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import closing
from functools import partial

from jurybox.batches import in_batches, in_pages
from jurybox.errors import InputError
from jurybox.suite.settled import rubric_named
from jurybox_gateway import items, runs, starting, stored_labels
from jurybox_gateway.browsing.handlers import BrowsingHandlers
from jurybox_gateway.conventions.wrapping import with_conventions
from jurybox_gateway.exports.handlers import ExportHandlers
from jurybox_gateway.from_store import golden_cases, settle_planting
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.spec import checked_suite, settled_spec
from jurybox_gateway.intake.submission import Submission
from jurybox_gateway.label_import import LabelMatcher
from jurybox_gateway.people.handlers import PeopleHandlers
from jurybox_gateway.releases.handlers import ReleaseHandlers, item_requests
from jurybox_gateway.releases.submission import ReleaseSubmission
from jurybox_gateway.requests import whole
from jurybox_gateway.review.handlers import ReviewHandlers
from jurybox_gateway.scoring.handlers import ScoreHandlers
from jurybox_gateway.suites.handlers import SuiteHandlers
from jurybox_gateway.themes.handlers import ThemesHandlers
from jurybox_gateway.themes.order import settle_themes
from jurybox_proto import service_pb2 as api
from jurybox_proto.bus_pb2 import Task
from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED, Failure
from jurybox_proto.run_pb2 import RUN_STATE_RUNNING, Run

FIRST_POLL_SECONDS = 0.04
SLOWEST_POLL_SECONDS = 0.2
PROBE_SECONDS = 900


@with_conventions
class Handlers(
    BrowsingHandlers,
    ExportHandlers,
    PeopleHandlers,
    ReleaseHandlers,
    ReviewHandlers,
    ScoreHandlers,
    SuiteHandlers,
    ThemesHandlers,
):
    """The API, for one project."""

    async def submit_run(self, requests: AsyncIterable[api.SubmitRunRequest]) -> api.SubmitRunResponse:
        parts = whole(requests)
        first = await anext(parts)
        if first.spec.order.HasField("themes"):  # it takes its suite from its run
            await self._database.read(settle_themes, self._project, first.spec)
        spec = await asyncio.to_thread(settled_spec, first.spec, self._runtime.access)
        if spec.order.HasField("planting"):
            await self._database.read(settle_planting, self._project, spec)
        golden = partial(golden_cases, self._database, self._golden(spec.suite.name))
        submission = (
            ReleaseSubmission(spec, golden, self._database, self._project, fresh=first.fresh)
            if spec.HasField("release")
            else Submission(spec, golden(), fresh=first.fresh)
        )
        with closing(submission):
            await asyncio.to_thread(submission.add, first)
            async for part in parts:
                await asyncio.to_thread(submission.add, part)
            await asyncio.to_thread(submission.finish)
            response = await self._database.write(
                starting.submit, self._project, self._runtime.driver, submission
            )
        await self._advance(response.run)
        return response

    async def revise_run(self, request: api.ReviseRunRequest) -> api.ReviseRunResponse:
        run = await self._database.write(starting.revise, self._project, self._runtime.driver, request.run_id)
        await self._advance(run)
        return api.ReviseRunResponse(run=run)

    async def cancel_run(self, request: api.CancelRunRequest) -> api.CancelRunResponse:
        if not request.run_id:
            raise InputError("Name the run to cancel. `jurybox runs` lists them.")
        run = await self._database.write(starting.cancel, self._project, request.run_id)
        await self._advance(run)
        return api.CancelRunResponse(run=run)

    async def get_run(self, request: api.GetRunRequest) -> api.GetRunResponse:
        return api.GetRunResponse(run=await self._live_run(request.run_id))

    async def list_runs(self, request: api.ListRunsRequest) -> api.ListRunsResponse:
        return await self._database.read(runs.list_runs, self._project, self._runtime.driver, request)

    async def watch_run(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]:
        last, seconds = Run(id=request.run_id), FIRST_POLL_SECONDS
        while True:
            run = await self._live_run(last.id)
            if run != last:
                yield api.WatchRunResponse(run=run)
            if run.state != RUN_STATE_RUNNING:
                return
            # Stages come quickly after one another in a small run, and last long in a large one.
            seconds = (
                FIRST_POLL_SECONDS if run.stage != last.stage else min(seconds * 1.2, SLOWEST_POLL_SECONDS)
            )
            last = run
            await asyncio.sleep(seconds)

    async def get_report(self, request: api.GetReportRequest) -> api.GetReportResponse:
        report = await self._database.read(items.read_report, self._project, request.run_id, request.revision)
        return api.GetReportResponse(report=report)

    async def stream_items(self, request: api.StreamItemsRequest) -> AsyncIterator[api.StreamItemsResponse]:
        for part in await self._database.read(item_requests, self._project, request):
            listing = await self._database.read(items.list_items, self._project, part)
            for positions in listing.pages:
                for batch in in_batches(await self._database.read(items.read_items, listing, positions)):
                    yield api.StreamItemsResponse(items=batch)

    async def import_labels(
        self, requests: AsyncIterable[api.ImportLabelsRequest]
    ) -> api.ImportLabelsResponse:
        matcher = None
        async for part in whole(requests):
            matcher = matcher or LabelMatcher(self._project, part.run_id)
            await self._database.read(matcher.add, list(part.records))
        if matcher is None or not matcher.imported.labels:
            raise InputError("No row has a label. Write one of the rubric's options in a human.NAME column.")
        response = (await self._request(Task(import_labels=matcher.imported))).imported
        response.unlabelled_rows = matcher.unlabelled_rows
        response.run.CopyFrom(await self._live_run(matcher.imported.labels[-1].run_id))
        return response

    async def keep_labels(self, request: api.KeepLabelsRequest) -> api.KeepLabelsResponse:
        suite = checked_suite(request.suite)
        keep = api.KeepLabelsRequest(suite=suite, rubric=rubric_named(suite, request.rubric).name)
        return (await self._request(Task(keep_labels=keep))).kept

    async def stream_labels(
        self, request: api.StreamLabelsRequest
    ) -> AsyncIterator[api.StreamLabelsResponse]:
        suite, size = checked_suite(request.suite), stored_labels.ITEMS_AT_ONCE
        keys = await self._database.read(stored_labels.labelled_keys, self._project, suite.name)
        for some in in_pages(keys, size):
            records = await self._database.read(stored_labels.labelled_records, self._project, suite, some)
            for batch in in_batches(records):
                yield api.StreamLabelsResponse(records=batch)

    async def probe_target(self, request: api.ProbeTargetRequest) -> api.ProbeTargetResponse:
        probe = api.ProbeTargetRequest(
            spec=settled_spec(request.spec, self._runtime.access, probing=True), record=request.record
        )
        if not probe.spec.target or probe.spec.suite.targets[probe.spec.target].recorded:
            raise InputError("The target is a recorded file, so there is nothing to call.")
        rows.check_row(probe.record)
        probe.record.locale = probe.record.locale or rows.default_locale(probe.spec.suite)
        outcome = await self._request(Task(probe=probe), PROBE_SECONDS)
        if outcome.HasField("ending"):
            failure = Failure(cause=FAILURE_CAUSE_REJECTED, message=outcome.ending.reason)
            return api.ProbeTargetResponse(record=probe.record, failure=failure)
        return outcome.probe
