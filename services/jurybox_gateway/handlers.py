"""What each API call does. gRPC and the embedded commands call the same handlers."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import closing
from typing import TypeVar

from jurybox.batches import in_batches
from jurybox.errors import InputError, JuryboxError, UnavailableError
from jurybox.suite.mistakes import suite_mistakes
from jurybox.suite.settled import rubric_named, settled
from jurybox_gateway import items, runs
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.spec import settled_spec
from jurybox_gateway.intake.submission import Submission
from jurybox_gateway.label_import import LabelMatcher
from jurybox_proto import service_pb2 as api
from jurybox_proto.bus_pb2 import Outcome, Task
from jurybox_proto.item_pb2 import FAILURE_CAUSE_REJECTED, Failure
from jurybox_proto.run_pb2 import RUN_STATE_FAILED, RUN_STATE_RUNNING, Run
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.work import ledger

FIRST_POLL_SECONDS = 0.02
SLOWEST_POLL_SECONDS = 0.2
REQUEST_SECONDS = 120
PROBE_SECONDS = 900

Part = TypeVar("Part", api.SubmitRunRequest, api.ImportLabelsRequest)


class Handlers:
    """The API, for one project."""

    def __init__(self, runtime: Runtime, project: str) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._project = project

    async def submit_run(self, requests: AsyncIterable[api.SubmitRunRequest]) -> api.SubmitRunResponse:
        parts = _whole(requests)
        first = await anext(parts)
        spec = await asyncio.to_thread(settled_spec, first.spec, self._runtime.access)
        with closing(Submission(spec, fresh=first.fresh)) as submission:
            await asyncio.to_thread(submission.add, first)
            async for part in parts:
                await asyncio.to_thread(submission.add, part)
            await asyncio.to_thread(submission.finish)
            response = await self._database.write(
                runs.submit, self._project, self._runtime.driver, submission
            )
        await self._advance(response.run)
        return response

    async def revise_run(self, request: api.ReviseRunRequest) -> api.ReviseRunResponse:
        run = await self._database.write(runs.revise, self._project, self._runtime.driver, request.run_id)
        await self._advance(run)
        return api.ReviseRunResponse(run=run)

    async def cancel_run(self, request: api.CancelRunRequest) -> api.CancelRunResponse:
        if not request.run_id:
            raise InputError("Name the run to cancel. `jurybox runs` lists them.")
        run = await self._database.write(runs.cancel, self._project, request.run_id)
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
        listing = await self._database.read(items.list_items, self._project, request)
        for positions in listing.pages:
            for batch in in_batches(await self._database.read(items.read_items, listing, positions)):
                yield api.StreamItemsResponse(items=batch)

    async def import_labels(
        self, requests: AsyncIterable[api.ImportLabelsRequest]
    ) -> api.ImportLabelsResponse:
        matcher = None
        async for part in _whole(requests):
            matcher = matcher or LabelMatcher(self._project, part.run_id)
            await self._database.read(matcher.add, list(part.records))
        if matcher is None or not matcher.imported.labels:
            raise InputError("No row has a label. Write one of the rubric's options in a human.NAME column.")
        response = (await self._request(Task(import_labels=matcher.imported), REQUEST_SECONDS)).imported
        response.unlabelled_rows = matcher.unlabelled_rows
        response.run.CopyFrom(await self._live_run(matcher.imported.labels[-1].run_id))
        return response

    async def keep_labels(self, request: api.KeepLabelsRequest) -> api.KeepLabelsResponse:
        for key, problem in suite_mistakes(request.suite):
            raise InputError(f"{key}: {problem}")
        suite = settled(request.suite)
        keep = api.KeepLabelsRequest(suite=suite, rubric=rubric_named(suite, request.rubric).name)
        return (await self._request(Task(keep_labels=keep), REQUEST_SECONDS)).kept

    async def probe_target(self, request: api.ProbeTargetRequest) -> api.ProbeTargetResponse:
        probe = api.ProbeTargetRequest(
            spec=settled_spec(request.spec, self._runtime.access, probing=True), record=request.record
        )
        if probe.spec.audit or probe.spec.suite.targets[probe.spec.target].recorded:
            raise InputError("The target is a recorded file, so there is nothing to call.")
        rows.check_row(probe.record)
        probe.record.locale = probe.record.locale or rows.default_locale(probe.spec.suite)
        outcome = await self._request(Task(probe=probe), PROBE_SECONDS)
        if outcome.HasField("ending"):
            failure = Failure(cause=FAILURE_CAUSE_REJECTED, message=outcome.ending.reason)
            return api.ProbeTargetResponse(record=probe.record, failure=failure)
        return outcome.probe

    async def _live_run(self, run_id: str) -> Run:
        return await self._database.read(runs.live_run, self._project, self._runtime.driver, run_id)

    async def _advance(self, run: Run) -> None:
        await self._publish(ledger.advance_notice(RunKey(self._project, run.id)))

    async def _publish(self, notice: ledger.Notice) -> None:
        try:
            await self._runtime.bus.publish(*notice)
        except UnavailableError as error:  # the work is stored, so the sweep will announce it
            self._runtime.on_outage(error)

    async def _request(self, task: Task, seconds: float) -> Outcome:
        """Have the service that owns the matter do a task that belongs to no run, and wait for it."""
        runtime, key = self._runtime, RevisionKey(self._project, run="", revision=0)
        topic, ready = await self._database.write(
            ledger.add, key, task, 1, runtime.driver, runtime.lease_seconds
        )
        try:
            await self._publish((topic, ready))
            async with asyncio.timeout(seconds):
                while (outcome := await self._database.read(ledger.outcome_of, ready)) is None:  # noqa: ASYNC110
                    await asyncio.sleep(FIRST_POLL_SECONDS)
        except TimeoutError:
            raise UnavailableError(
                f"No service took up the {topic} task in {seconds} s. Check that all are running."
            ) from None
        finally:
            await asyncio.shield(self._database.write(ledger.remove, self._project, [ready.work_id]))
        if outcome.ending.state == RUN_STATE_FAILED:
            raise JuryboxError(outcome.ending.reason)
        return outcome


async def _whole(parts: AsyncIterable[Part]) -> AsyncIterator[Part]:
    """To a gRPC server, an upload that its client gave up on can look like one that ended."""
    last = False
    async for part in parts:
        last = part.last
        yield part
    if not last:
        raise InputError("The upload ended without a part that has `last` set, so nothing was stored.")
