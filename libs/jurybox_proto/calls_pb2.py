"""Generated from proto/ by scripts/generate_proto.py. Do not edit."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, Protocol

from jurybox_proto import release_pb2, browsing_pb2, service_pb2, people_pb2, review_pb2, suites_pb2

SERVICES = [release_pb2.DESCRIPTOR.services_by_name["ReleaseService"], browsing_pb2.DESCRIPTOR.services_by_name["BrowsingService"], service_pb2.DESCRIPTOR.services_by_name["JuryboxService"], people_pb2.DESCRIPTOR.services_by_name["PeopleService"], review_pb2.DESCRIPTOR.services_by_name["ReviewService"], suites_pb2.DESCRIPTOR.services_by_name["SuiteService"]]


class Api(Protocol):
    """One method for each call of jurybox.v1. Errors are those of `jurybox.errors`."""

    async def start_release(self, request: release_pb2.StartReleaseRequest) -> release_pb2.StartReleaseResponse: ...

    def stream_record(self, request: release_pb2.StreamRecordRequest) -> AsyncIterator[release_pb2.StreamRecordResponse]: ...

    async def list_run_summaries(self, request: browsing_pb2.ListRunSummariesRequest) -> browsing_pb2.ListRunSummariesResponse: ...

    async def list_revisions(self, request: browsing_pb2.ListRevisionsRequest) -> browsing_pb2.ListRevisionsResponse: ...

    async def resume_run(self, request: browsing_pb2.ResumeRunRequest) -> browsing_pb2.ResumeRunResponse: ...

    async def list_items(self, request: browsing_pb2.ListItemsRequest) -> browsing_pb2.ListItemsResponse: ...

    async def get_case(self, request: browsing_pb2.GetCaseRequest) -> browsing_pb2.GetCaseResponse: ...

    async def get_trends(self, request: browsing_pb2.GetTrendsRequest) -> browsing_pb2.GetTrendsResponse: ...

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

    async def list_people(self, request: people_pb2.ListPeopleRequest) -> people_pb2.ListPeopleResponse: ...

    async def invite_person(self, request: people_pb2.InvitePersonRequest) -> people_pb2.InvitePersonResponse: ...

    async def renew_link(self, request: people_pb2.RenewLinkRequest) -> people_pb2.RenewLinkResponse: ...

    async def create_link(self, request: people_pb2.CreateLinkRequest) -> people_pb2.CreateLinkResponse: ...

    async def change_role(self, request: people_pb2.ChangeRoleRequest) -> people_pb2.ChangeRoleResponse: ...

    async def remove_person(self, request: people_pb2.RemovePersonRequest) -> people_pb2.RemovePersonResponse: ...

    async def get_link(self, request: people_pb2.GetLinkRequest) -> people_pb2.GetLinkResponse: ...

    async def sign_in(self, request: people_pb2.SignInRequest) -> people_pb2.SignInResponse: ...

    async def get_session(self, request: people_pb2.GetSessionRequest) -> people_pb2.GetSessionResponse: ...

    async def sign_out(self, request: people_pb2.SignOutRequest) -> people_pb2.SignOutResponse: ...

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

    async def save_suite(self, request: suites_pb2.SaveSuiteRequest) -> suites_pb2.SaveSuiteResponse: ...

    async def get_suite(self, request: suites_pb2.GetSuiteRequest) -> suites_pb2.GetSuiteResponse: ...

    async def list_suites(self, request: suites_pb2.ListSuitesRequest) -> suites_pb2.ListSuitesResponse: ...

    async def delete_suite(self, request: suites_pb2.DeleteSuiteRequest) -> suites_pb2.DeleteSuiteResponse: ...

    async def adopt_suite(self, request: suites_pb2.AdoptSuiteRequest) -> suites_pb2.AdoptSuiteResponse: ...

    async def put_suite_files(self, requests: AsyncIterable[suites_pb2.PutSuiteFilesRequest]) -> suites_pb2.PutSuiteFilesResponse: ...

    async def delete_suite_file(self, request: suites_pb2.DeleteSuiteFileRequest) -> suites_pb2.DeleteSuiteFileResponse: ...

    def export_suite(self, request: suites_pb2.ExportSuiteRequest) -> AsyncIterator[suites_pb2.ExportSuiteResponse]: ...

    async def estimate_suite(self, request: suites_pb2.EstimateSuiteRequest) -> suites_pb2.EstimateSuiteResponse: ...

    async def start_suite(self, request: suites_pb2.StartSuiteRequest) -> suites_pb2.StartSuiteResponse: ...

    async def measure_suite_coverage(self, request: suites_pb2.MeasureSuiteCoverageRequest) -> suites_pb2.MeasureSuiteCoverageResponse: ...

    async def list_credentials(self, request: suites_pb2.ListCredentialsRequest) -> suites_pb2.ListCredentialsResponse: ...

    async def list_golden(self, request: suites_pb2.ListGoldenRequest) -> suites_pb2.ListGoldenResponse: ...

    async def decide_golden(self, request: suites_pb2.DecideGoldenRequest) -> suites_pb2.DecideGoldenResponse: ...


class Calls(ABC):
    """Implements `Api` by handing each call on, under its full name."""

    @abstractmethod
    async def _reply(self, method: str, request: Any) -> Any: ...

    @abstractmethod
    def _replies(self, method: str, request: Any) -> AsyncIterator[Any]: ...

    async def start_release(self, request: release_pb2.StartReleaseRequest) -> release_pb2.StartReleaseResponse:
        return await self._reply("jurybox.v1.ReleaseService.StartRelease", request)

    def stream_record(self, request: release_pb2.StreamRecordRequest) -> AsyncIterator[release_pb2.StreamRecordResponse]:
        return self._replies("jurybox.v1.ReleaseService.StreamRecord", request)

    async def list_run_summaries(self, request: browsing_pb2.ListRunSummariesRequest) -> browsing_pb2.ListRunSummariesResponse:
        return await self._reply("jurybox.v1.BrowsingService.ListRunSummaries", request)

    async def list_revisions(self, request: browsing_pb2.ListRevisionsRequest) -> browsing_pb2.ListRevisionsResponse:
        return await self._reply("jurybox.v1.BrowsingService.ListRevisions", request)

    async def resume_run(self, request: browsing_pb2.ResumeRunRequest) -> browsing_pb2.ResumeRunResponse:
        return await self._reply("jurybox.v1.BrowsingService.ResumeRun", request)

    async def list_items(self, request: browsing_pb2.ListItemsRequest) -> browsing_pb2.ListItemsResponse:
        return await self._reply("jurybox.v1.BrowsingService.ListItems", request)

    async def get_case(self, request: browsing_pb2.GetCaseRequest) -> browsing_pb2.GetCaseResponse:
        return await self._reply("jurybox.v1.BrowsingService.GetCase", request)

    async def get_trends(self, request: browsing_pb2.GetTrendsRequest) -> browsing_pb2.GetTrendsResponse:
        return await self._reply("jurybox.v1.BrowsingService.GetTrends", request)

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

    async def list_people(self, request: people_pb2.ListPeopleRequest) -> people_pb2.ListPeopleResponse:
        return await self._reply("jurybox.v1.PeopleService.ListPeople", request)

    async def invite_person(self, request: people_pb2.InvitePersonRequest) -> people_pb2.InvitePersonResponse:
        return await self._reply("jurybox.v1.PeopleService.InvitePerson", request)

    async def renew_link(self, request: people_pb2.RenewLinkRequest) -> people_pb2.RenewLinkResponse:
        return await self._reply("jurybox.v1.PeopleService.RenewLink", request)

    async def create_link(self, request: people_pb2.CreateLinkRequest) -> people_pb2.CreateLinkResponse:
        return await self._reply("jurybox.v1.PeopleService.CreateLink", request)

    async def change_role(self, request: people_pb2.ChangeRoleRequest) -> people_pb2.ChangeRoleResponse:
        return await self._reply("jurybox.v1.PeopleService.ChangeRole", request)

    async def remove_person(self, request: people_pb2.RemovePersonRequest) -> people_pb2.RemovePersonResponse:
        return await self._reply("jurybox.v1.PeopleService.RemovePerson", request)

    async def get_link(self, request: people_pb2.GetLinkRequest) -> people_pb2.GetLinkResponse:
        return await self._reply("jurybox.v1.PeopleService.GetLink", request)

    async def sign_in(self, request: people_pb2.SignInRequest) -> people_pb2.SignInResponse:
        return await self._reply("jurybox.v1.PeopleService.SignIn", request)

    async def get_session(self, request: people_pb2.GetSessionRequest) -> people_pb2.GetSessionResponse:
        return await self._reply("jurybox.v1.PeopleService.GetSession", request)

    async def sign_out(self, request: people_pb2.SignOutRequest) -> people_pb2.SignOutResponse:
        return await self._reply("jurybox.v1.PeopleService.SignOut", request)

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

    async def save_suite(self, request: suites_pb2.SaveSuiteRequest) -> suites_pb2.SaveSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.SaveSuite", request)

    async def get_suite(self, request: suites_pb2.GetSuiteRequest) -> suites_pb2.GetSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.GetSuite", request)

    async def list_suites(self, request: suites_pb2.ListSuitesRequest) -> suites_pb2.ListSuitesResponse:
        return await self._reply("jurybox.v1.SuiteService.ListSuites", request)

    async def delete_suite(self, request: suites_pb2.DeleteSuiteRequest) -> suites_pb2.DeleteSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.DeleteSuite", request)

    async def adopt_suite(self, request: suites_pb2.AdoptSuiteRequest) -> suites_pb2.AdoptSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.AdoptSuite", request)

    async def put_suite_files(self, requests: AsyncIterable[suites_pb2.PutSuiteFilesRequest]) -> suites_pb2.PutSuiteFilesResponse:
        return await self._reply("jurybox.v1.SuiteService.PutSuiteFiles", requests)

    async def delete_suite_file(self, request: suites_pb2.DeleteSuiteFileRequest) -> suites_pb2.DeleteSuiteFileResponse:
        return await self._reply("jurybox.v1.SuiteService.DeleteSuiteFile", request)

    def export_suite(self, request: suites_pb2.ExportSuiteRequest) -> AsyncIterator[suites_pb2.ExportSuiteResponse]:
        return self._replies("jurybox.v1.SuiteService.ExportSuite", request)

    async def estimate_suite(self, request: suites_pb2.EstimateSuiteRequest) -> suites_pb2.EstimateSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.EstimateSuite", request)

    async def start_suite(self, request: suites_pb2.StartSuiteRequest) -> suites_pb2.StartSuiteResponse:
        return await self._reply("jurybox.v1.SuiteService.StartSuite", request)

    async def measure_suite_coverage(self, request: suites_pb2.MeasureSuiteCoverageRequest) -> suites_pb2.MeasureSuiteCoverageResponse:
        return await self._reply("jurybox.v1.SuiteService.MeasureSuiteCoverage", request)

    async def list_credentials(self, request: suites_pb2.ListCredentialsRequest) -> suites_pb2.ListCredentialsResponse:
        return await self._reply("jurybox.v1.SuiteService.ListCredentials", request)

    async def list_golden(self, request: suites_pb2.ListGoldenRequest) -> suites_pb2.ListGoldenResponse:
        return await self._reply("jurybox.v1.SuiteService.ListGolden", request)

    async def decide_golden(self, request: suites_pb2.DecideGoldenRequest) -> suites_pb2.DecideGoldenResponse:
        return await self._reply("jurybox.v1.SuiteService.DecideGolden", request)
