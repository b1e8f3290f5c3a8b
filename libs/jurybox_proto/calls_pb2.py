"""Generated from proto/ by scripts/generate_proto.py. Do not edit."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, Protocol

from jurybox_proto import service_pb2, review_pb2

SERVICES = [service_pb2.DESCRIPTOR.services_by_name["JuryboxService"], review_pb2.DESCRIPTOR.services_by_name["ReviewService"]]


class Api(Protocol):
    """One method for each call of jurybox.v1. Errors are those of `jurybox.errors`."""

    async def submit_run(self, requests: AsyncIterable[service_pb2.SubmitRunRequest]) -> service_pb2.SubmitRunResponse: ...

    async def revise_run(self, request: service_pb2.ReviseRunRequest) -> service_pb2.ReviseRunResponse: ...

    async def cancel_run(self, request: service_pb2.CancelRunRequest) -> service_pb2.CancelRunResponse: ...

    async def get_run(self, request: service_pb2.GetRunRequest) -> service_pb2.GetRunResponse: ...

    async def list_runs(self, request: service_pb2.ListRunsRequest) -> service_pb2.ListRunsResponse: ...

    def watch_run(self, request: service_pb2.WatchRunRequest) -> AsyncIterator[service_pb2.WatchRunResponse]: ...

    async def get_report(self, request: service_pb2.GetReportRequest) -> service_pb2.GetReportResponse: ...

    def stream_items(self, request: service_pb2.StreamItemsRequest) -> AsyncIterator[service_pb2.StreamItemsResponse]: ...

    async def import_labels(self, requests: AsyncIterable[service_pb2.ImportLabelsRequest]) -> service_pb2.ImportLabelsResponse: ...

    async def keep_labels(self, request: service_pb2.KeepLabelsRequest) -> service_pb2.KeepLabelsResponse: ...

    async def probe_target(self, request: service_pb2.ProbeTargetRequest) -> service_pb2.ProbeTargetResponse: ...

    def stream_labels(self, request: service_pb2.StreamLabelsRequest) -> AsyncIterator[service_pb2.StreamLabelsResponse]: ...

    def plan_cases(self, request: service_pb2.PlanCasesRequest) -> AsyncIterator[service_pb2.PlanCasesResponse]: ...

    def stream_generation(self, request: service_pb2.StreamGenerationRequest) -> AsyncIterator[service_pb2.StreamGenerationResponse]: ...

    async def import_golden(self, requests: AsyncIterable[service_pb2.ImportGoldenRequest]) -> service_pb2.ImportGoldenResponse: ...

    async def approve_golden(self, request: service_pb2.ApproveGoldenRequest) -> service_pb2.ApproveGoldenResponse: ...

    def stream_golden(self, request: service_pb2.StreamGoldenRequest) -> AsyncIterator[service_pb2.StreamGoldenResponse]: ...

    async def measure_coverage(self, requests: AsyncIterable[service_pb2.MeasureCoverageRequest]) -> service_pb2.MeasureCoverageResponse: ...

    async def list_presets(self, request: service_pb2.ListPresetsRequest) -> service_pb2.ListPresetsResponse: ...

    async def list_queues(self, request: review_pb2.ListQueuesRequest) -> review_pb2.ListQueuesResponse: ...

    async def take_item(self, request: review_pb2.TakeItemRequest) -> review_pb2.TakeItemResponse: ...

    async def get_assistance(self, request: review_pb2.GetAssistanceRequest) -> review_pb2.GetAssistanceResponse: ...

    async def give_label(self, request: review_pb2.GiveLabelRequest) -> review_pb2.GiveLabelResponse: ...

    async def skip_item(self, request: review_pb2.SkipItemRequest) -> review_pb2.SkipItemResponse: ...

    async def undo_label(self, request: review_pb2.UndoLabelRequest) -> review_pb2.UndoLabelResponse: ...

    async def list_label_history(self, request: review_pb2.ListLabelHistoryRequest) -> review_pb2.ListLabelHistoryResponse: ...

    async def get_labelling(self, request: review_pb2.GetLabellingRequest) -> review_pb2.GetLabellingResponse: ...

    async def draw_more(self, request: review_pb2.DrawMoreRequest) -> review_pb2.DrawMoreResponse: ...

    async def keep_regression(self, request: review_pb2.KeepRegressionRequest) -> review_pb2.KeepRegressionResponse: ...

    async def keep_golden(self, request: review_pb2.KeepGoldenRequest) -> review_pb2.KeepGoldenResponse: ...


class Calls(ABC):
    """Implements `Api` by handing each call on, under its full name."""

    @abstractmethod
    async def _reply(self, method: str, request: Any) -> Any: ...

    @abstractmethod
    def _replies(self, method: str, request: Any) -> AsyncIterator[Any]: ...

    async def submit_run(self, requests: AsyncIterable[service_pb2.SubmitRunRequest]) -> service_pb2.SubmitRunResponse:
        return await self._reply("jurybox.v1.JuryboxService.SubmitRun", requests)

    async def revise_run(self, request: service_pb2.ReviseRunRequest) -> service_pb2.ReviseRunResponse:
        return await self._reply("jurybox.v1.JuryboxService.ReviseRun", request)

    async def cancel_run(self, request: service_pb2.CancelRunRequest) -> service_pb2.CancelRunResponse:
        return await self._reply("jurybox.v1.JuryboxService.CancelRun", request)

    async def get_run(self, request: service_pb2.GetRunRequest) -> service_pb2.GetRunResponse:
        return await self._reply("jurybox.v1.JuryboxService.GetRun", request)

    async def list_runs(self, request: service_pb2.ListRunsRequest) -> service_pb2.ListRunsResponse:
        return await self._reply("jurybox.v1.JuryboxService.ListRuns", request)

    def watch_run(self, request: service_pb2.WatchRunRequest) -> AsyncIterator[service_pb2.WatchRunResponse]:
        return self._replies("jurybox.v1.JuryboxService.WatchRun", request)

    async def get_report(self, request: service_pb2.GetReportRequest) -> service_pb2.GetReportResponse:
        return await self._reply("jurybox.v1.JuryboxService.GetReport", request)

    def stream_items(self, request: service_pb2.StreamItemsRequest) -> AsyncIterator[service_pb2.StreamItemsResponse]:
        return self._replies("jurybox.v1.JuryboxService.StreamItems", request)

    async def import_labels(self, requests: AsyncIterable[service_pb2.ImportLabelsRequest]) -> service_pb2.ImportLabelsResponse:
        return await self._reply("jurybox.v1.JuryboxService.ImportLabels", requests)

    async def keep_labels(self, request: service_pb2.KeepLabelsRequest) -> service_pb2.KeepLabelsResponse:
        return await self._reply("jurybox.v1.JuryboxService.KeepLabels", request)

    async def probe_target(self, request: service_pb2.ProbeTargetRequest) -> service_pb2.ProbeTargetResponse:
        return await self._reply("jurybox.v1.JuryboxService.ProbeTarget", request)

    def stream_labels(self, request: service_pb2.StreamLabelsRequest) -> AsyncIterator[service_pb2.StreamLabelsResponse]:
        return self._replies("jurybox.v1.JuryboxService.StreamLabels", request)

    def plan_cases(self, request: service_pb2.PlanCasesRequest) -> AsyncIterator[service_pb2.PlanCasesResponse]:
        return self._replies("jurybox.v1.JuryboxService.PlanCases", request)

    def stream_generation(self, request: service_pb2.StreamGenerationRequest) -> AsyncIterator[service_pb2.StreamGenerationResponse]:
        return self._replies("jurybox.v1.JuryboxService.StreamGeneration", request)

    async def import_golden(self, requests: AsyncIterable[service_pb2.ImportGoldenRequest]) -> service_pb2.ImportGoldenResponse:
        return await self._reply("jurybox.v1.JuryboxService.ImportGolden", requests)

    async def approve_golden(self, request: service_pb2.ApproveGoldenRequest) -> service_pb2.ApproveGoldenResponse:
        return await self._reply("jurybox.v1.JuryboxService.ApproveGolden", request)

    def stream_golden(self, request: service_pb2.StreamGoldenRequest) -> AsyncIterator[service_pb2.StreamGoldenResponse]:
        return self._replies("jurybox.v1.JuryboxService.StreamGolden", request)

    async def measure_coverage(self, requests: AsyncIterable[service_pb2.MeasureCoverageRequest]) -> service_pb2.MeasureCoverageResponse:
        return await self._reply("jurybox.v1.JuryboxService.MeasureCoverage", requests)

    async def list_presets(self, request: service_pb2.ListPresetsRequest) -> service_pb2.ListPresetsResponse:
        return await self._reply("jurybox.v1.JuryboxService.ListPresets", request)

    async def list_queues(self, request: review_pb2.ListQueuesRequest) -> review_pb2.ListQueuesResponse:
        return await self._reply("jurybox.v1.ReviewService.ListQueues", request)

    async def take_item(self, request: review_pb2.TakeItemRequest) -> review_pb2.TakeItemResponse:
        return await self._reply("jurybox.v1.ReviewService.TakeItem", request)

    async def get_assistance(self, request: review_pb2.GetAssistanceRequest) -> review_pb2.GetAssistanceResponse:
        return await self._reply("jurybox.v1.ReviewService.GetAssistance", request)

    async def give_label(self, request: review_pb2.GiveLabelRequest) -> review_pb2.GiveLabelResponse:
        return await self._reply("jurybox.v1.ReviewService.GiveLabel", request)

    async def skip_item(self, request: review_pb2.SkipItemRequest) -> review_pb2.SkipItemResponse:
        return await self._reply("jurybox.v1.ReviewService.SkipItem", request)

    async def undo_label(self, request: review_pb2.UndoLabelRequest) -> review_pb2.UndoLabelResponse:
        return await self._reply("jurybox.v1.ReviewService.UndoLabel", request)

    async def list_label_history(self, request: review_pb2.ListLabelHistoryRequest) -> review_pb2.ListLabelHistoryResponse:
        return await self._reply("jurybox.v1.ReviewService.ListLabelHistory", request)

    async def get_labelling(self, request: review_pb2.GetLabellingRequest) -> review_pb2.GetLabellingResponse:
        return await self._reply("jurybox.v1.ReviewService.GetLabelling", request)

    async def draw_more(self, request: review_pb2.DrawMoreRequest) -> review_pb2.DrawMoreResponse:
        return await self._reply("jurybox.v1.ReviewService.DrawMore", request)

    async def keep_regression(self, request: review_pb2.KeepRegressionRequest) -> review_pb2.KeepRegressionResponse:
        return await self._reply("jurybox.v1.ReviewService.KeepRegression", request)

    async def keep_golden(self, request: review_pb2.KeepGoldenRequest) -> review_pb2.KeepGoldenResponse:
        return await self._reply("jurybox.v1.ReviewService.KeepGolden", request)
