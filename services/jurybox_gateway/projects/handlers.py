"""The API calls about projects, tokens, the audit log and old runs."""

from jurybox_gateway.access import audit
from jurybox_gateway.conventions.page_tokens import cut_to_page
from jurybox_gateway.people import signing_in
from jurybox_gateway.projects import deleting, directory, tokens
from jurybox_gateway.requests import ProjectHandlers
from jurybox_proto import projects_pb2 as api
from jurybox_runtime.calls.keyring import KeyringAccess
from jurybox_runtime.store.tables.projects import INSTALLATION


class AdministrationHandlers(ProjectHandlers):
    # Where sign-in links lead. The gatekeeper sets it.
    pages_url = ""

    async def get_project(self, request: api.GetProjectRequest) -> api.GetProjectResponse:
        return api.GetProjectResponse(project=await self._database.read(directory.read, self._project))

    async def list_projects(self, request: api.ListProjectsRequest) -> api.ListProjectsResponse:
        listed = api.ListProjectsResponse(projects=await self._database.read(directory.listed))
        cut_to_page(request, listed, listed.projects, [project.name for project in listed.projects])
        return listed

    async def create_project(self, request: api.CreateProjectRequest) -> api.CreateProjectResponse:
        project = await self._database.write(directory.create, request.project, _budget(request))
        return api.CreateProjectResponse(project=project)

    async def set_budget(self, request: api.SetBudgetRequest) -> api.SetBudgetResponse:
        project = await self._database.write(directory.set_budget, request.project, _budget(request))
        return api.SetBudgetResponse(project=project)

    async def delete_project(self, request: api.DeleteProjectRequest) -> api.DeleteProjectResponse:
        await deleting.delete_project(self._database, request.project, self._runtime.driver)
        if isinstance(keyring := self._runtime.access.for_project(request.project), KeyringAccess):
            keyring.forget_all()
        return api.DeleteProjectResponse()

    async def create_operator_link(
        self, request: api.CreateOperatorLinkRequest
    ) -> api.CreateOperatorLinkResponse:
        link = await self._database.write(signing_in.create_link, INSTALLATION, "")
        return api.CreateOperatorLinkResponse(link=signing_in.addressed(link, self.pages_url))

    async def create_token(self, request: api.CreateTokenRequest) -> api.CreateTokenResponse:
        return await self._database.write(tokens.create, self._project, request)

    async def list_tokens(self, request: api.ListTokensRequest) -> api.ListTokensResponse:
        listed = api.ListTokensResponse(tokens=await self._database.read(tokens.listed, self._project))
        cut_to_page(request, listed, listed.tokens, [token.id for token in listed.tokens])
        return listed

    async def revoke_token(self, request: api.RevokeTokenRequest) -> api.RevokeTokenResponse:
        token = await self._database.write(tokens.revoke, self._project, request.token_id)
        return api.RevokeTokenResponse(token=token)

    async def list_audit_events(self, request: api.ListAuditEventsRequest) -> api.ListAuditEventsResponse:
        return await self._database.read(
            audit.page, INSTALLATION if request.operators else self._project, request
        )

    async def delete_runs(self, request: api.DeleteRunsRequest) -> api.DeleteRunsResponse:
        return await deleting.delete_runs(self._database, self._project, self._runtime.driver, request)


def _budget(request: api.CreateProjectRequest | api.SetBudgetRequest) -> float | None:
    return request.budget if request.HasField("budget") else None
