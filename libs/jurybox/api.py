"""The API as Python sees it, whether a server answers or this process does."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable
from typing import Protocol

from jurybox.batches import in_batches
from jurybox_proto import service_pb2 as api
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Document, Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite


class Api(Protocol):
    """One method for each call of jurybox.v1.JuryboxService. Errors are those of `jurybox.errors`."""

    async def submit_run(self, requests: AsyncIterable[api.SubmitRunRequest]) -> api.SubmitRunResponse: ...

    async def revise_run(self, request: api.ReviseRunRequest) -> api.ReviseRunResponse: ...

    async def cancel_run(self, request: api.CancelRunRequest) -> api.CancelRunResponse: ...

    async def get_run(self, request: api.GetRunRequest) -> api.GetRunResponse: ...

    async def list_runs(self, request: api.ListRunsRequest) -> api.ListRunsResponse: ...

    def watch_run(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]: ...

    async def get_report(self, request: api.GetReportRequest) -> api.GetReportResponse: ...

    def stream_items(self, request: api.StreamItemsRequest) -> AsyncIterator[api.StreamItemsResponse]: ...

    async def import_labels(
        self, requests: AsyncIterable[api.ImportLabelsRequest]
    ) -> api.ImportLabelsResponse: ...

    async def keep_labels(self, request: api.KeepLabelsRequest) -> api.KeepLabelsResponse: ...

    async def probe_target(self, request: api.ProbeTargetRequest) -> api.ProbeTargetResponse: ...

    def stream_labels(self, request: api.StreamLabelsRequest) -> AsyncIterator[api.StreamLabelsResponse]: ...

    def plan_cases(self, request: api.PlanCasesRequest) -> AsyncIterator[api.PlanCasesResponse]: ...

    def stream_generation(
        self, request: api.StreamGenerationRequest
    ) -> AsyncIterator[api.StreamGenerationResponse]: ...

    async def import_golden(
        self, requests: AsyncIterable[api.ImportGoldenRequest]
    ) -> api.ImportGoldenResponse: ...

    async def approve_golden(self, request: api.ApproveGoldenRequest) -> api.ApproveGoldenResponse: ...

    def stream_golden(self, request: api.StreamGoldenRequest) -> AsyncIterator[api.StreamGoldenResponse]: ...

    async def measure_coverage(
        self, requests: AsyncIterable[api.MeasureCoverageRequest]
    ) -> api.MeasureCoverageResponse: ...

    async def list_presets(self, request: api.ListPresetsRequest) -> api.ListPresetsResponse: ...


async def run_upload(
    spec: RunSpec,
    cases: Iterable[Record],
    recorded: Iterable[Record] = (),
    calibration: Iterable[Record] = (),
    *,
    documents: Iterable[Document] = (),
    fresh: bool = False,
) -> AsyncIterator[api.SubmitRunRequest]:
    """The parts that `submit_run` takes."""
    yield api.SubmitRunRequest(spec=spec, fresh=fresh)
    for files in in_batches(documents):
        yield api.SubmitRunRequest(documents=files)
    for batch in in_batches(cases):
        yield api.SubmitRunRequest(cases=batch)
    for batch in in_batches(recorded):
        yield api.SubmitRunRequest(recorded=batch)
    for batch in in_batches(calibration):
        yield api.SubmitRunRequest(calibration=batch)
    yield api.SubmitRunRequest(last=True)


async def label_upload(records: Iterable[Record], run_id: str = "") -> AsyncIterator[api.ImportLabelsRequest]:
    """The parts that `import_labels` takes."""
    for batch in in_batches(records):
        yield api.ImportLabelsRequest(run_id=run_id, records=batch)
    yield api.ImportLabelsRequest(run_id=run_id, last=True)


async def golden_upload(suite: str, entries: Iterable[GoldenEntry]) -> AsyncIterator[api.ImportGoldenRequest]:
    """The parts that `import_golden` takes."""
    for batch in in_batches(entries):
        yield api.ImportGoldenRequest(suite=suite, entries=batch)
    yield api.ImportGoldenRequest(suite=suite, last=True)


async def coverage_upload(
    suite: Suite, documents: Iterable[Document], cases: Iterable[Record] = ()
) -> AsyncIterator[api.MeasureCoverageRequest]:
    """The parts that `measure_coverage` takes."""
    yield api.MeasureCoverageRequest(suite=suite)
    for files in in_batches(documents):
        yield api.MeasureCoverageRequest(documents=files)
    for batch in in_batches(cases):
        yield api.MeasureCoverageRequest(cases=batch)
    yield api.MeasureCoverageRequest(last=True)
