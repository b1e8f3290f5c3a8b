"""Generated from proto/ by scripts/generate_proto.py. Do not edit."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from typing import Any, Protocol

from jurybox_proto import release_pb2, themes_pb2, browsing_pb2, service_pb2, export_pb2, people_pb2, projects_pb2, review_pb2, score_pb2, suites_pb2

SERVICES = [release_pb2.DESCRIPTOR.services_by_name["ReleaseService"], themes_pb2.DESCRIPTOR.services_by_name["ThemesService"], browsing_pb2.DESCRIPTOR.services_by_name["BrowsingService"], service_pb2.DESCRIPTOR.services_by_name["JuryboxService"], export_pb2.DESCRIPTOR.services_by_name["ExportService"], people_pb2.DESCRIPTOR.services_by_name["PeopleService"], projects_pb2.DESCRIPTOR.services_by_name["ProjectService"], review_pb2.DESCRIPTOR.services_by_name["ReviewService"], score_pb2.DESCRIPTOR.services_by_name["ScoreService"], suites_pb2.DESCRIPTOR.services_by_name["SuiteService"]]


class Api(Protocol):
    """One method for each call of jurybox.v1. Errors are those of `jurybox.errors`."""

    async def start_release(self, request: release_pb2.StartReleaseRequest) -> release_pb2.StartReleaseResponse: ...

    def stream_record(self, request: release_pb2.StreamRecordRequest) -> AsyncIterator[release_pb2.StreamRecordResponse]: ...

    async def get_themes(self, request: themes_pb2.GetThemesRequest) -> themes_pb2.GetThemesResponse: ...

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

    def export_report(self, request: export_pb2.ExportReportRequest) -> AsyncIterator[export_pb2.ExportReportResponse]: ...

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

    async def get_project(self, request: projects_pb2.GetProjectRequest) -> projects_pb2.GetProjectResponse: ...

    async def list_projects(self, request: projects_pb2.ListProjectsRequest) -> projects_pb2.ListProjectsResponse: ...

    async def create_project(self, request: projects_pb2.CreateProjectRequest) -> projects_pb2.CreateProjectResponse: ...

    async def set_budget(self, request: projects_pb2.SetBudgetRequest) -> projects_pb2.SetBudgetResponse: ...

    async def delete_project(self, request: projects_pb2.DeleteProjectRequest) -> projects_pb2.DeleteProjectResponse: ...

    async def create_operator_link(self, request: projects_pb2.CreateOperatorLinkRequest) -> projects_pb2.CreateOperatorLinkResponse: ...

    async def create_token(self, request: projects_pb2.CreateTokenRequest) -> projects_pb2.CreateTokenResponse: ...

    async def list_tokens(self, request: projects_pb2.ListTokensRequest) -> projects_pb2.ListTokensResponse: ...

    async def revoke_token(self, request: projects_pb2.RevokeTokenRequest) -> projects_pb2.RevokeTokenResponse: ...

    async def list_audit_events(self, request: projects_pb2.ListAuditEventsRequest) -> projects_pb2.ListAuditEventsResponse: ...

    async def delete_runs(self, request: projects_pb2.DeleteRunsRequest) -> projects_pb2.DeleteRunsResponse: ...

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

    async def score(self, request: score_pb2.ScoreRequest) -> score_pb2.ScoreResponse: ...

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
        'Starts or resumes a release of a suite that the server keeps.'
        return await self._reply("jurybox.v1.ReleaseService.StartRelease", request)

    def stream_record(self, request: release_pb2.StreamRecordRequest) -> AsyncIterator[release_pb2.StreamRecordResponse]:
        "Sends a release's record, which `jurybox verify` checks."
        return self._replies("jurybox.v1.ReleaseService.StreamRecord", request)

    async def get_themes(self, request: themes_pb2.GetThemesRequest) -> themes_pb2.GetThemesResponse:
        "Reads the themes of a run's failures, if they have been found. It calls no model."
        return await self._reply("jurybox.v1.ThemesService.GetThemes", request)

    async def list_run_summaries(self, request: browsing_pb2.ListRunSummariesRequest) -> browsing_pb2.ListRunSummariesResponse:
        "Lists runs with the outline of each one's report, the newest first."
        return await self._reply("jurybox.v1.BrowsingService.ListRunSummaries", request)

    async def list_revisions(self, request: browsing_pb2.ListRevisionsRequest) -> browsing_pb2.ListRevisionsResponse:
        "Lists a run's revisions, the newest first."
        return await self._reply("jurybox.v1.BrowsingService.ListRevisions", request)

    async def resume_run(self, request: browsing_pb2.ResumeRunRequest) -> browsing_pb2.ResumeRunResponse:
        'Goes on with a paused, cancelled or failed run. Only what is missing is collected and judged.'
        return await self._reply("jurybox.v1.BrowsingService.ResumeRun", request)

    async def list_items(self, request: browsing_pb2.ListItemsRequest) -> browsing_pb2.ListItemsResponse:
        'Lists the items of a report that meet a filter, in the order of the cases.'
        return await self._reply("jurybox.v1.BrowsingService.ListItems", request)

    async def get_case(self, request: browsing_pb2.GetCaseRequest) -> browsing_pb2.GetCaseResponse:
        'Reads one case in full, with its votes and the prompts that they answer.'
        return await self._reply("jurybox.v1.BrowsingService.GetCase", request)

    async def get_trends(self, request: browsing_pb2.GetTrendsRequest) -> browsing_pb2.GetTrendsResponse:
        "Reads a suite's pass rates across its latest runs."
        return await self._reply("jurybox.v1.BrowsingService.GetTrends", request)

    async def submit_run(self, requests: AsyncIterable[service_pb2.SubmitRunRequest]) -> service_pb2.SubmitRunResponse:
        'Starts a run, or resumes the unfinished one that has the same target and cases. Nothing is stored unless the whole stream is valid.'
        return await self._reply("jurybox.v1.JuryboxService.SubmitRun", requests)

    async def revise_run(self, request: service_pb2.ReviseRunRequest) -> service_pb2.ReviseRunResponse:
        'Makes a new revision of a run with the labels stored since. Its responses are kept.'
        return await self._reply("jurybox.v1.JuryboxService.ReviseRun", request)

    async def cancel_run(self, request: service_pb2.CancelRunRequest) -> service_pb2.CancelRunResponse:
        'Stops a run once its calls in flight are saved.'
        return await self._reply("jurybox.v1.JuryboxService.CancelRun", request)

    async def get_run(self, request: service_pb2.GetRunRequest) -> service_pb2.GetRunResponse:
        'Reads where a run stands.'
        return await self._reply("jurybox.v1.JuryboxService.GetRun", request)

    async def list_runs(self, request: service_pb2.ListRunsRequest) -> service_pb2.ListRunsResponse:
        'Lists runs, the newest first. A release stands for its own runs.'
        return await self._reply("jurybox.v1.JuryboxService.ListRuns", request)

    def watch_run(self, request: service_pb2.WatchRunRequest) -> AsyncIterator[service_pb2.WatchRunResponse]:
        'Sends the run each time it changes, until it is no longer running.'
        return self._replies("jurybox.v1.JuryboxService.WatchRun", request)

    async def get_report(self, request: service_pb2.GetReportRequest) -> service_pb2.GetReportResponse:
        "Reads a run's report."
        return await self._reply("jurybox.v1.JuryboxService.GetReport", request)

    def stream_items(self, request: service_pb2.StreamItemsRequest) -> AsyncIterator[service_pb2.StreamItemsResponse]:
        "Sends a report's items. A release's are its candidate's and its pairs' and, for labelling, its baseline's."
        return self._replies("jurybox.v1.JuryboxService.StreamItems", request)

    async def import_labels(self, requests: AsyncIterable[service_pb2.ImportLabelsRequest]) -> service_pb2.ImportLabelsResponse:
        "Stores reviewers' labels for a run's items, all of them or none."
        return await self._reply("jurybox.v1.JuryboxService.ImportLabels", requests)

    async def keep_labels(self, request: service_pb2.KeepLabelsRequest) -> service_pb2.KeepLabelsResponse:
        "Says that a rubric's labels still apply after a change to its criteria or options."
        return await self._reply("jurybox.v1.JuryboxService.KeepLabels", request)

    async def probe_target(self, request: service_pb2.ProbeTargetRequest) -> service_pb2.ProbeTargetResponse:
        'Asks a target one question, and shows its raw reply beside what was read from it.'
        return await self._reply("jurybox.v1.JuryboxService.ProbeTarget", request)

    def stream_labels(self, request: service_pb2.StreamLabelsRequest) -> AsyncIterator[service_pb2.StreamLabelsResponse]:
        "Sends a suite's stored labels, each with the response that it belongs to."
        return self._replies("jurybox.v1.JuryboxService.StreamLabels", request)

    def plan_cases(self, request: service_pb2.PlanCasesRequest) -> AsyncIterator[service_pb2.PlanCasesResponse]:
        'Sends the plan that an order for cases would follow. It calls no model.'
        return self._replies("jurybox.v1.JuryboxService.PlanCases", request)

    def stream_generation(self, request: service_pb2.StreamGenerationRequest) -> AsyncIterator[service_pb2.StreamGenerationResponse]:
        'Sends what a run of the generator made: first the summary, then the records.'
        return self._replies("jurybox.v1.JuryboxService.StreamGeneration", request)

    async def import_golden(self, requests: AsyncIterable[service_pb2.ImportGoldenRequest]) -> service_pb2.ImportGoldenResponse:
        'Adds entries to a golden set or edits them, all of them or none.'
        return await self._reply("jurybox.v1.JuryboxService.ImportGolden", requests)

    async def approve_golden(self, request: service_pb2.ApproveGoldenRequest) -> service_pb2.ApproveGoldenResponse:
        'Approves or rejects entries of a golden set.'
        return await self._reply("jurybox.v1.JuryboxService.ApproveGolden", request)

    def stream_golden(self, request: service_pb2.StreamGoldenRequest) -> AsyncIterator[service_pb2.StreamGoldenResponse]:
        'Sends the entries of a golden set.'
        return self._replies("jurybox.v1.JuryboxService.StreamGolden", request)

    async def measure_coverage(self, requests: AsyncIterable[service_pb2.MeasureCoverageRequest]) -> service_pb2.MeasureCoverageResponse:
        "Says what a suite's cases cover, and what they leave untouched."
        return await self._reply("jurybox.v1.JuryboxService.MeasureCoverage", requests)

    async def list_presets(self, request: service_pb2.ListPresetsRequest) -> service_pb2.ListPresetsResponse:
        'Lists the built-in rubrics.'
        return await self._reply("jurybox.v1.JuryboxService.ListPresets", request)

    def export_report(self, request: export_pb2.ExportReportRequest) -> AsyncIterator[export_pb2.ExportReportResponse]:
        "Sends one of a report's files."
        return self._replies("jurybox.v1.ExportService.ExportReport", request)

    async def list_people(self, request: people_pb2.ListPeopleRequest) -> people_pb2.ListPeopleResponse:
        'Lists everyone, the earliest first.'
        return await self._reply("jurybox.v1.PeopleService.ListPeople", request)

    async def invite_person(self, request: people_pb2.InvitePersonRequest) -> people_pb2.InvitePersonResponse:
        'Adds a person, and makes the link that signs them in.'
        return await self._reply("jurybox.v1.PeopleService.InvitePerson", request)

    async def renew_link(self, request: people_pb2.RenewLinkRequest) -> people_pb2.RenewLinkResponse:
        'Makes a new invitation for a person. Their earlier links stop working.'
        return await self._reply("jurybox.v1.PeopleService.RenewLink", request)

    async def create_link(self, request: people_pb2.CreateLinkRequest) -> people_pb2.CreateLinkResponse:
        'Makes a short-lived link for the owner or a named reviewer, and adds them if they are new.'
        return await self._reply("jurybox.v1.PeopleService.CreateLink", request)

    async def change_role(self, request: people_pb2.ChangeRoleRequest) -> people_pb2.ChangeRoleResponse:
        'Gives a person another role. The last admin keeps theirs.'
        return await self._reply("jurybox.v1.PeopleService.ChangeRole", request)

    async def remove_person(self, request: people_pb2.RemovePersonRequest) -> people_pb2.RemovePersonResponse:
        "Ends a person's sessions and links. Their labels stay. The last admin cannot be removed."
        return await self._reply("jurybox.v1.PeopleService.RemovePerson", request)

    async def get_link(self, request: people_pb2.GetLinkRequest) -> people_pb2.GetLinkResponse:
        'Says whom a link would sign in, without spending it.'
        return await self._reply("jurybox.v1.PeopleService.GetLink", request)

    async def sign_in(self, request: people_pb2.SignInRequest) -> people_pb2.SignInResponse:
        'Spends a link, and starts a session.'
        return await self._reply("jurybox.v1.PeopleService.SignIn", request)

    async def get_session(self, request: people_pb2.GetSessionRequest) -> people_pb2.GetSessionResponse:
        'Says whose a session is.'
        return await self._reply("jurybox.v1.PeopleService.GetSession", request)

    async def sign_out(self, request: people_pb2.SignOutRequest) -> people_pb2.SignOutResponse:
        'Ends a session.'
        return await self._reply("jurybox.v1.PeopleService.SignOut", request)

    async def get_project(self, request: projects_pb2.GetProjectRequest) -> projects_pb2.GetProjectResponse:
        "Reads the caller's project, with what it has spent this month."
        return await self._reply("jurybox.v1.ProjectService.GetProject", request)

    async def list_projects(self, request: projects_pb2.ListProjectsRequest) -> projects_pb2.ListProjectsResponse:
        'Lists every project by name. It needs an operator.'
        return await self._reply("jurybox.v1.ProjectService.ListProjects", request)

    async def create_project(self, request: projects_pb2.CreateProjectRequest) -> projects_pb2.CreateProjectResponse:
        'Adds an empty project. It needs an operator.'
        return await self._reply("jurybox.v1.ProjectService.CreateProject", request)

    async def set_budget(self, request: projects_pb2.SetBudgetRequest) -> projects_pb2.SetBudgetResponse:
        "Sets or lifts a project's monthly budget. It needs an operator."
        return await self._reply("jurybox.v1.ProjectService.SetBudget", request)

    async def delete_project(self, request: projects_pb2.DeleteProjectRequest) -> projects_pb2.DeleteProjectResponse:
        'Deletes a project and all that it holds, unless a run is running. It needs an operator.'
        return await self._reply("jurybox.v1.ProjectService.DeleteProject", request)

    async def create_operator_link(self, request: projects_pb2.CreateOperatorLinkRequest) -> projects_pb2.CreateOperatorLinkResponse:
        'Makes a link that signs in as the operator. It needs an operator.'
        return await self._reply("jurybox.v1.ProjectService.CreateOperatorLink", request)

    async def create_token(self, request: projects_pb2.CreateTokenRequest) -> projects_pb2.CreateTokenResponse:
        "Makes a token for the caller's project."
        return await self._reply("jurybox.v1.ProjectService.CreateToken", request)

    async def list_tokens(self, request: projects_pb2.ListTokensRequest) -> projects_pb2.ListTokensResponse:
        'Lists the tokens that are not revoked, the newest first.'
        return await self._reply("jurybox.v1.ProjectService.ListTokens", request)

    async def revoke_token(self, request: projects_pb2.RevokeTokenRequest) -> projects_pb2.RevokeTokenResponse:
        'Ends a token. Its next call is refused.'
        return await self._reply("jurybox.v1.ProjectService.RevokeToken", request)

    async def list_audit_events(self, request: projects_pb2.ListAuditEventsRequest) -> projects_pb2.ListAuditEventsResponse:
        'Reads the audit log, the newest first.'
        return await self._reply("jurybox.v1.ProjectService.ListAuditEvents", request)

    async def delete_runs(self, request: projects_pb2.DeleteRunsRequest) -> projects_pb2.DeleteRunsResponse:
        'Deletes one run, or all old ones. Labels stay.'
        return await self._reply("jurybox.v1.ProjectService.DeleteRuns", request)

    async def list_queues(self, request: review_pb2.ListQueuesRequest) -> review_pb2.ListQueuesResponse:
        'Says what waits for a reviewer in each queue, the most pressing first.'
        return await self._reply("jurybox.v1.ReviewService.ListQueues", request)

    async def take_item(self, request: review_pb2.TakeItemRequest) -> review_pb2.TakeItemResponse:
        'Holds the next item of a queue for a reviewer. Asked again, it gives the same one.'
        return await self._reply("jurybox.v1.ReviewService.TakeItem", request)

    async def get_assistance(self, request: review_pb2.GetAssistanceRequest) -> review_pb2.GetAssistanceResponse:
        'Reads what the assistant has for an item that the reviewer holds or has labelled, and notes that it was shown.'
        return await self._reply("jurybox.v1.ReviewService.GetAssistance", request)

    async def give_label(self, request: review_pb2.GiveLabelRequest) -> review_pb2.GiveLabelResponse:
        'Stores a label. Once a sample is complete or a queue is empty, the run is revised.'
        return await self._reply("jurybox.v1.ReviewService.GiveLabel", request)

    async def skip_item(self, request: review_pb2.SkipItemRequest) -> review_pb2.SkipItemResponse:
        'Leaves an item to other reviewers.'
        return await self._reply("jurybox.v1.ReviewService.SkipItem", request)

    async def undo_label(self, request: review_pb2.UndoLabelRequest) -> review_pb2.UndoLabelResponse:
        "Takes back the reviewer's last label or skip in a queue, and holds that item for them again."
        return await self._reply("jurybox.v1.ReviewService.UndoLabel", request)

    async def list_label_history(self, request: review_pb2.ListLabelHistoryRequest) -> review_pb2.ListLabelHistoryResponse:
        'Reads every label that an item has had, the oldest first.'
        return await self._reply("jurybox.v1.ReviewService.ListLabelHistory", request)

    async def get_labelling(self, request: review_pb2.GetLabellingRequest) -> review_pb2.GetLabellingResponse:
        'Says how the labelling of a run stands, and how its judges do on the labels so far.'
        return await self._reply("jurybox.v1.ReviewService.GetLabelling", request)

    async def draw_more(self, request: review_pb2.DrawMoreRequest) -> review_pb2.DrawMoreResponse:
        "Adds one step to a run's random sample, and revises the run."
        return await self._reply("jurybox.v1.ReviewService.DrawMore", request)

    async def keep_regression(self, request: review_pb2.KeepRegressionRequest) -> review_pb2.KeepRegressionResponse:
        'Keeps a labelled item that a judge got wrong. Every later version of that judge is tested on it.'
        return await self._reply("jurybox.v1.ReviewService.KeepRegression", request)

    async def keep_golden(self, request: review_pb2.KeepGoldenRequest) -> review_pb2.KeepGoldenResponse:
        'Adds an item\'s case to the golden set, approved and tagged "regression".'
        return await self._reply("jurybox.v1.ReviewService.KeepGolden", request)

    async def score(self, request: score_pb2.ScoreRequest) -> score_pb2.ScoreResponse:
        'Runs the hard checks on one response, and asks the juries that a report has seated. It obeys the gate.'
        return await self._reply("jurybox.v1.ScoreService.Score", request)

    async def save_suite(self, request: suites_pb2.SaveSuiteRequest) -> suites_pb2.SaveSuiteResponse:
        'Keeps a new suite, or changes one. It may be incomplete, but may hold no mistake.'
        return await self._reply("jurybox.v1.SuiteService.SaveSuite", request)

    async def get_suite(self, request: suites_pb2.GetSuiteRequest) -> suites_pb2.GetSuiteResponse:
        'Reads a kept suite, and what it still lacks.'
        return await self._reply("jurybox.v1.SuiteService.GetSuite", request)

    async def list_suites(self, request: suites_pb2.ListSuitesRequest) -> suites_pb2.ListSuitesResponse:
        'Lists the kept suites, and those that are known only from their runs.'
        return await self._reply("jurybox.v1.SuiteService.ListSuites", request)

    async def delete_suite(self, request: suites_pb2.DeleteSuiteRequest) -> suites_pb2.DeleteSuiteResponse:
        "Removes a suite's settings and files. Its runs, labels and golden set stay under its name."
        return await self._reply("jurybox.v1.SuiteService.DeleteSuite", request)

    async def adopt_suite(self, request: suites_pb2.AdoptSuiteRequest) -> suites_pb2.AdoptSuiteResponse:
        "Keeps the suite of a name's latest run, with that run's cases, labels and recorded responses."
        return await self._reply("jurybox.v1.SuiteService.AdoptSuite", request)

    async def put_suite_files(self, requests: AsyncIterable[suites_pb2.PutSuiteFilesRequest]) -> suites_pb2.PutSuiteFilesResponse:
        'Adds documents to a suite, or replaces a file of rows. Nothing is stored unless all can be read.'
        return await self._reply("jurybox.v1.SuiteService.PutSuiteFiles", requests)

    async def delete_suite_file(self, request: suites_pb2.DeleteSuiteFileRequest) -> suites_pb2.DeleteSuiteFileResponse:
        "Removes one of a suite's files."
        return await self._reply("jurybox.v1.SuiteService.DeleteSuiteFile", request)

    def export_suite(self, request: suites_pb2.ExportSuiteRequest) -> AsyncIterator[suites_pb2.ExportSuiteResponse]:
        'Sends a zip that `jurybox run` can run once it is unpacked.'
        return self._replies("jurybox.v1.SuiteService.ExportSuite", request)

    async def estimate_suite(self, request: suites_pb2.EstimateSuiteRequest) -> suites_pb2.EstimateSuiteResponse:
        'Estimates the calls, tokens and cost of a run or an order. It calls no model.'
        return await self._reply("jurybox.v1.SuiteService.EstimateSuite", request)

    async def start_suite(self, request: suites_pb2.StartSuiteRequest) -> suites_pb2.StartSuiteResponse:
        'Submits a run or an order from a kept suite, as SubmitRun would.'
        return await self._reply("jurybox.v1.SuiteService.StartSuite", request)

    async def measure_suite_coverage(self, request: suites_pb2.MeasureSuiteCoverageRequest) -> suites_pb2.MeasureSuiteCoverageResponse:
        "Says what a kept suite's cases cover."
        return await self._reply("jurybox.v1.SuiteService.MeasureSuiteCoverage", request)

    async def list_credentials(self, request: suites_pb2.ListCredentialsRequest) -> suites_pb2.ListCredentialsResponse:
        'Lists the credentials that a suite may name. It never gives a secret.'
        return await self._reply("jurybox.v1.SuiteService.ListCredentials", request)

    async def list_golden(self, request: suites_pb2.ListGoldenRequest) -> suites_pb2.ListGoldenResponse:
        'Reads one page of a golden set.'
        return await self._reply("jurybox.v1.SuiteService.ListGolden", request)

    async def decide_golden(self, request: suites_pb2.DecideGoldenRequest) -> suites_pb2.DecideGoldenResponse:
        'Approves or rejects all that a query finds, whatever their present state.'
        return await self._reply("jurybox.v1.SuiteService.DecideGolden", request)


class SyncCalls(ABC):
    """The same calls, for programs that have no event loop."""

    @abstractmethod
    def _reply(self, method: str, request: Any) -> Any: ...

    @abstractmethod
    def _replies(self, method: str, request: Any) -> Iterator[Any]: ...

    def start_release(self, request: release_pb2.StartReleaseRequest) -> release_pb2.StartReleaseResponse:
        'Starts or resumes a release of a suite that the server keeps.'
        return self._reply("jurybox.v1.ReleaseService.StartRelease", request)

    def stream_record(self, request: release_pb2.StreamRecordRequest) -> Iterator[release_pb2.StreamRecordResponse]:
        "Sends a release's record, which `jurybox verify` checks."
        return self._replies("jurybox.v1.ReleaseService.StreamRecord", request)

    def get_themes(self, request: themes_pb2.GetThemesRequest) -> themes_pb2.GetThemesResponse:
        "Reads the themes of a run's failures, if they have been found. It calls no model."
        return self._reply("jurybox.v1.ThemesService.GetThemes", request)

    def list_run_summaries(self, request: browsing_pb2.ListRunSummariesRequest) -> browsing_pb2.ListRunSummariesResponse:
        "Lists runs with the outline of each one's report, the newest first."
        return self._reply("jurybox.v1.BrowsingService.ListRunSummaries", request)

    def list_revisions(self, request: browsing_pb2.ListRevisionsRequest) -> browsing_pb2.ListRevisionsResponse:
        "Lists a run's revisions, the newest first."
        return self._reply("jurybox.v1.BrowsingService.ListRevisions", request)

    def resume_run(self, request: browsing_pb2.ResumeRunRequest) -> browsing_pb2.ResumeRunResponse:
        'Goes on with a paused, cancelled or failed run. Only what is missing is collected and judged.'
        return self._reply("jurybox.v1.BrowsingService.ResumeRun", request)

    def list_items(self, request: browsing_pb2.ListItemsRequest) -> browsing_pb2.ListItemsResponse:
        'Lists the items of a report that meet a filter, in the order of the cases.'
        return self._reply("jurybox.v1.BrowsingService.ListItems", request)

    def get_case(self, request: browsing_pb2.GetCaseRequest) -> browsing_pb2.GetCaseResponse:
        'Reads one case in full, with its votes and the prompts that they answer.'
        return self._reply("jurybox.v1.BrowsingService.GetCase", request)

    def get_trends(self, request: browsing_pb2.GetTrendsRequest) -> browsing_pb2.GetTrendsResponse:
        "Reads a suite's pass rates across its latest runs."
        return self._reply("jurybox.v1.BrowsingService.GetTrends", request)

    def submit_run(self, requests: Iterable[service_pb2.SubmitRunRequest]) -> service_pb2.SubmitRunResponse:
        'Starts a run, or resumes the unfinished one that has the same target and cases. Nothing is stored unless the whole stream is valid.'
        return self._reply("jurybox.v1.JuryboxService.SubmitRun", requests)

    def revise_run(self, request: service_pb2.ReviseRunRequest) -> service_pb2.ReviseRunResponse:
        'Makes a new revision of a run with the labels stored since. Its responses are kept.'
        return self._reply("jurybox.v1.JuryboxService.ReviseRun", request)

    def cancel_run(self, request: service_pb2.CancelRunRequest) -> service_pb2.CancelRunResponse:
        'Stops a run once its calls in flight are saved.'
        return self._reply("jurybox.v1.JuryboxService.CancelRun", request)

    def get_run(self, request: service_pb2.GetRunRequest) -> service_pb2.GetRunResponse:
        'Reads where a run stands.'
        return self._reply("jurybox.v1.JuryboxService.GetRun", request)

    def list_runs(self, request: service_pb2.ListRunsRequest) -> service_pb2.ListRunsResponse:
        'Lists runs, the newest first. A release stands for its own runs.'
        return self._reply("jurybox.v1.JuryboxService.ListRuns", request)

    def watch_run(self, request: service_pb2.WatchRunRequest) -> Iterator[service_pb2.WatchRunResponse]:
        'Sends the run each time it changes, until it is no longer running.'
        return self._replies("jurybox.v1.JuryboxService.WatchRun", request)

    def get_report(self, request: service_pb2.GetReportRequest) -> service_pb2.GetReportResponse:
        "Reads a run's report."
        return self._reply("jurybox.v1.JuryboxService.GetReport", request)

    def stream_items(self, request: service_pb2.StreamItemsRequest) -> Iterator[service_pb2.StreamItemsResponse]:
        "Sends a report's items. A release's are its candidate's and its pairs' and, for labelling, its baseline's."
        return self._replies("jurybox.v1.JuryboxService.StreamItems", request)

    def import_labels(self, requests: Iterable[service_pb2.ImportLabelsRequest]) -> service_pb2.ImportLabelsResponse:
        "Stores reviewers' labels for a run's items, all of them or none."
        return self._reply("jurybox.v1.JuryboxService.ImportLabels", requests)

    def keep_labels(self, request: service_pb2.KeepLabelsRequest) -> service_pb2.KeepLabelsResponse:
        "Says that a rubric's labels still apply after a change to its criteria or options."
        return self._reply("jurybox.v1.JuryboxService.KeepLabels", request)

    def probe_target(self, request: service_pb2.ProbeTargetRequest) -> service_pb2.ProbeTargetResponse:
        'Asks a target one question, and shows its raw reply beside what was read from it.'
        return self._reply("jurybox.v1.JuryboxService.ProbeTarget", request)

    def stream_labels(self, request: service_pb2.StreamLabelsRequest) -> Iterator[service_pb2.StreamLabelsResponse]:
        "Sends a suite's stored labels, each with the response that it belongs to."
        return self._replies("jurybox.v1.JuryboxService.StreamLabels", request)

    def plan_cases(self, request: service_pb2.PlanCasesRequest) -> Iterator[service_pb2.PlanCasesResponse]:
        'Sends the plan that an order for cases would follow. It calls no model.'
        return self._replies("jurybox.v1.JuryboxService.PlanCases", request)

    def stream_generation(self, request: service_pb2.StreamGenerationRequest) -> Iterator[service_pb2.StreamGenerationResponse]:
        'Sends what a run of the generator made: first the summary, then the records.'
        return self._replies("jurybox.v1.JuryboxService.StreamGeneration", request)

    def import_golden(self, requests: Iterable[service_pb2.ImportGoldenRequest]) -> service_pb2.ImportGoldenResponse:
        'Adds entries to a golden set or edits them, all of them or none.'
        return self._reply("jurybox.v1.JuryboxService.ImportGolden", requests)

    def approve_golden(self, request: service_pb2.ApproveGoldenRequest) -> service_pb2.ApproveGoldenResponse:
        'Approves or rejects entries of a golden set.'
        return self._reply("jurybox.v1.JuryboxService.ApproveGolden", request)

    def stream_golden(self, request: service_pb2.StreamGoldenRequest) -> Iterator[service_pb2.StreamGoldenResponse]:
        'Sends the entries of a golden set.'
        return self._replies("jurybox.v1.JuryboxService.StreamGolden", request)

    def measure_coverage(self, requests: Iterable[service_pb2.MeasureCoverageRequest]) -> service_pb2.MeasureCoverageResponse:
        "Says what a suite's cases cover, and what they leave untouched."
        return self._reply("jurybox.v1.JuryboxService.MeasureCoverage", requests)

    def list_presets(self, request: service_pb2.ListPresetsRequest) -> service_pb2.ListPresetsResponse:
        'Lists the built-in rubrics.'
        return self._reply("jurybox.v1.JuryboxService.ListPresets", request)

    def export_report(self, request: export_pb2.ExportReportRequest) -> Iterator[export_pb2.ExportReportResponse]:
        "Sends one of a report's files."
        return self._replies("jurybox.v1.ExportService.ExportReport", request)

    def list_people(self, request: people_pb2.ListPeopleRequest) -> people_pb2.ListPeopleResponse:
        'Lists everyone, the earliest first.'
        return self._reply("jurybox.v1.PeopleService.ListPeople", request)

    def invite_person(self, request: people_pb2.InvitePersonRequest) -> people_pb2.InvitePersonResponse:
        'Adds a person, and makes the link that signs them in.'
        return self._reply("jurybox.v1.PeopleService.InvitePerson", request)

    def renew_link(self, request: people_pb2.RenewLinkRequest) -> people_pb2.RenewLinkResponse:
        'Makes a new invitation for a person. Their earlier links stop working.'
        return self._reply("jurybox.v1.PeopleService.RenewLink", request)

    def create_link(self, request: people_pb2.CreateLinkRequest) -> people_pb2.CreateLinkResponse:
        'Makes a short-lived link for the owner or a named reviewer, and adds them if they are new.'
        return self._reply("jurybox.v1.PeopleService.CreateLink", request)

    def change_role(self, request: people_pb2.ChangeRoleRequest) -> people_pb2.ChangeRoleResponse:
        'Gives a person another role. The last admin keeps theirs.'
        return self._reply("jurybox.v1.PeopleService.ChangeRole", request)

    def remove_person(self, request: people_pb2.RemovePersonRequest) -> people_pb2.RemovePersonResponse:
        "Ends a person's sessions and links. Their labels stay. The last admin cannot be removed."
        return self._reply("jurybox.v1.PeopleService.RemovePerson", request)

    def get_link(self, request: people_pb2.GetLinkRequest) -> people_pb2.GetLinkResponse:
        'Says whom a link would sign in, without spending it.'
        return self._reply("jurybox.v1.PeopleService.GetLink", request)

    def sign_in(self, request: people_pb2.SignInRequest) -> people_pb2.SignInResponse:
        'Spends a link, and starts a session.'
        return self._reply("jurybox.v1.PeopleService.SignIn", request)

    def get_session(self, request: people_pb2.GetSessionRequest) -> people_pb2.GetSessionResponse:
        'Says whose a session is.'
        return self._reply("jurybox.v1.PeopleService.GetSession", request)

    def sign_out(self, request: people_pb2.SignOutRequest) -> people_pb2.SignOutResponse:
        'Ends a session.'
        return self._reply("jurybox.v1.PeopleService.SignOut", request)

    def get_project(self, request: projects_pb2.GetProjectRequest) -> projects_pb2.GetProjectResponse:
        "Reads the caller's project, with what it has spent this month."
        return self._reply("jurybox.v1.ProjectService.GetProject", request)

    def list_projects(self, request: projects_pb2.ListProjectsRequest) -> projects_pb2.ListProjectsResponse:
        'Lists every project by name. It needs an operator.'
        return self._reply("jurybox.v1.ProjectService.ListProjects", request)

    def create_project(self, request: projects_pb2.CreateProjectRequest) -> projects_pb2.CreateProjectResponse:
        'Adds an empty project. It needs an operator.'
        return self._reply("jurybox.v1.ProjectService.CreateProject", request)

    def set_budget(self, request: projects_pb2.SetBudgetRequest) -> projects_pb2.SetBudgetResponse:
        "Sets or lifts a project's monthly budget. It needs an operator."
        return self._reply("jurybox.v1.ProjectService.SetBudget", request)

    def delete_project(self, request: projects_pb2.DeleteProjectRequest) -> projects_pb2.DeleteProjectResponse:
        'Deletes a project and all that it holds, unless a run is running. It needs an operator.'
        return self._reply("jurybox.v1.ProjectService.DeleteProject", request)

    def create_operator_link(self, request: projects_pb2.CreateOperatorLinkRequest) -> projects_pb2.CreateOperatorLinkResponse:
        'Makes a link that signs in as the operator. It needs an operator.'
        return self._reply("jurybox.v1.ProjectService.CreateOperatorLink", request)

    def create_token(self, request: projects_pb2.CreateTokenRequest) -> projects_pb2.CreateTokenResponse:
        "Makes a token for the caller's project."
        return self._reply("jurybox.v1.ProjectService.CreateToken", request)

    def list_tokens(self, request: projects_pb2.ListTokensRequest) -> projects_pb2.ListTokensResponse:
        'Lists the tokens that are not revoked, the newest first.'
        return self._reply("jurybox.v1.ProjectService.ListTokens", request)

    def revoke_token(self, request: projects_pb2.RevokeTokenRequest) -> projects_pb2.RevokeTokenResponse:
        'Ends a token. Its next call is refused.'
        return self._reply("jurybox.v1.ProjectService.RevokeToken", request)

    def list_audit_events(self, request: projects_pb2.ListAuditEventsRequest) -> projects_pb2.ListAuditEventsResponse:
        'Reads the audit log, the newest first.'
        return self._reply("jurybox.v1.ProjectService.ListAuditEvents", request)

    def delete_runs(self, request: projects_pb2.DeleteRunsRequest) -> projects_pb2.DeleteRunsResponse:
        'Deletes one run, or all old ones. Labels stay.'
        return self._reply("jurybox.v1.ProjectService.DeleteRuns", request)

    def list_queues(self, request: review_pb2.ListQueuesRequest) -> review_pb2.ListQueuesResponse:
        'Says what waits for a reviewer in each queue, the most pressing first.'
        return self._reply("jurybox.v1.ReviewService.ListQueues", request)

    def take_item(self, request: review_pb2.TakeItemRequest) -> review_pb2.TakeItemResponse:
        'Holds the next item of a queue for a reviewer. Asked again, it gives the same one.'
        return self._reply("jurybox.v1.ReviewService.TakeItem", request)

    def get_assistance(self, request: review_pb2.GetAssistanceRequest) -> review_pb2.GetAssistanceResponse:
        'Reads what the assistant has for an item that the reviewer holds or has labelled, and notes that it was shown.'
        return self._reply("jurybox.v1.ReviewService.GetAssistance", request)

    def give_label(self, request: review_pb2.GiveLabelRequest) -> review_pb2.GiveLabelResponse:
        'Stores a label. Once a sample is complete or a queue is empty, the run is revised.'
        return self._reply("jurybox.v1.ReviewService.GiveLabel", request)

    def skip_item(self, request: review_pb2.SkipItemRequest) -> review_pb2.SkipItemResponse:
        'Leaves an item to other reviewers.'
        return self._reply("jurybox.v1.ReviewService.SkipItem", request)

    def undo_label(self, request: review_pb2.UndoLabelRequest) -> review_pb2.UndoLabelResponse:
        "Takes back the reviewer's last label or skip in a queue, and holds that item for them again."
        return self._reply("jurybox.v1.ReviewService.UndoLabel", request)

    def list_label_history(self, request: review_pb2.ListLabelHistoryRequest) -> review_pb2.ListLabelHistoryResponse:
        'Reads every label that an item has had, the oldest first.'
        return self._reply("jurybox.v1.ReviewService.ListLabelHistory", request)

    def get_labelling(self, request: review_pb2.GetLabellingRequest) -> review_pb2.GetLabellingResponse:
        'Says how the labelling of a run stands, and how its judges do on the labels so far.'
        return self._reply("jurybox.v1.ReviewService.GetLabelling", request)

    def draw_more(self, request: review_pb2.DrawMoreRequest) -> review_pb2.DrawMoreResponse:
        "Adds one step to a run's random sample, and revises the run."
        return self._reply("jurybox.v1.ReviewService.DrawMore", request)

    def keep_regression(self, request: review_pb2.KeepRegressionRequest) -> review_pb2.KeepRegressionResponse:
        'Keeps a labelled item that a judge got wrong. Every later version of that judge is tested on it.'
        return self._reply("jurybox.v1.ReviewService.KeepRegression", request)

    def keep_golden(self, request: review_pb2.KeepGoldenRequest) -> review_pb2.KeepGoldenResponse:
        'Adds an item\'s case to the golden set, approved and tagged "regression".'
        return self._reply("jurybox.v1.ReviewService.KeepGolden", request)

    def score(self, request: score_pb2.ScoreRequest) -> score_pb2.ScoreResponse:
        'Runs the hard checks on one response, and asks the juries that a report has seated. It obeys the gate.'
        return self._reply("jurybox.v1.ScoreService.Score", request)

    def save_suite(self, request: suites_pb2.SaveSuiteRequest) -> suites_pb2.SaveSuiteResponse:
        'Keeps a new suite, or changes one. It may be incomplete, but may hold no mistake.'
        return self._reply("jurybox.v1.SuiteService.SaveSuite", request)

    def get_suite(self, request: suites_pb2.GetSuiteRequest) -> suites_pb2.GetSuiteResponse:
        'Reads a kept suite, and what it still lacks.'
        return self._reply("jurybox.v1.SuiteService.GetSuite", request)

    def list_suites(self, request: suites_pb2.ListSuitesRequest) -> suites_pb2.ListSuitesResponse:
        'Lists the kept suites, and those that are known only from their runs.'
        return self._reply("jurybox.v1.SuiteService.ListSuites", request)

    def delete_suite(self, request: suites_pb2.DeleteSuiteRequest) -> suites_pb2.DeleteSuiteResponse:
        "Removes a suite's settings and files. Its runs, labels and golden set stay under its name."
        return self._reply("jurybox.v1.SuiteService.DeleteSuite", request)

    def adopt_suite(self, request: suites_pb2.AdoptSuiteRequest) -> suites_pb2.AdoptSuiteResponse:
        "Keeps the suite of a name's latest run, with that run's cases, labels and recorded responses."
        return self._reply("jurybox.v1.SuiteService.AdoptSuite", request)

    def put_suite_files(self, requests: Iterable[suites_pb2.PutSuiteFilesRequest]) -> suites_pb2.PutSuiteFilesResponse:
        'Adds documents to a suite, or replaces a file of rows. Nothing is stored unless all can be read.'
        return self._reply("jurybox.v1.SuiteService.PutSuiteFiles", requests)

    def delete_suite_file(self, request: suites_pb2.DeleteSuiteFileRequest) -> suites_pb2.DeleteSuiteFileResponse:
        "Removes one of a suite's files."
        return self._reply("jurybox.v1.SuiteService.DeleteSuiteFile", request)

    def export_suite(self, request: suites_pb2.ExportSuiteRequest) -> Iterator[suites_pb2.ExportSuiteResponse]:
        'Sends a zip that `jurybox run` can run once it is unpacked.'
        return self._replies("jurybox.v1.SuiteService.ExportSuite", request)

    def estimate_suite(self, request: suites_pb2.EstimateSuiteRequest) -> suites_pb2.EstimateSuiteResponse:
        'Estimates the calls, tokens and cost of a run or an order. It calls no model.'
        return self._reply("jurybox.v1.SuiteService.EstimateSuite", request)

    def start_suite(self, request: suites_pb2.StartSuiteRequest) -> suites_pb2.StartSuiteResponse:
        'Submits a run or an order from a kept suite, as SubmitRun would.'
        return self._reply("jurybox.v1.SuiteService.StartSuite", request)

    def measure_suite_coverage(self, request: suites_pb2.MeasureSuiteCoverageRequest) -> suites_pb2.MeasureSuiteCoverageResponse:
        "Says what a kept suite's cases cover."
        return self._reply("jurybox.v1.SuiteService.MeasureSuiteCoverage", request)

    def list_credentials(self, request: suites_pb2.ListCredentialsRequest) -> suites_pb2.ListCredentialsResponse:
        'Lists the credentials that a suite may name. It never gives a secret.'
        return self._reply("jurybox.v1.SuiteService.ListCredentials", request)

    def list_golden(self, request: suites_pb2.ListGoldenRequest) -> suites_pb2.ListGoldenResponse:
        'Reads one page of a golden set.'
        return self._reply("jurybox.v1.SuiteService.ListGolden", request)

    def decide_golden(self, request: suites_pb2.DecideGoldenRequest) -> suites_pb2.DecideGoldenResponse:
        'Approves or rejects all that a query finds, whatever their present state.'
        return self._reply("jurybox.v1.SuiteService.DecideGolden", request)
