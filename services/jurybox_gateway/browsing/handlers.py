"""The API calls about finding items and comparing runs."""

import asyncio

from jurybox_gateway.browsing import cases, finding, resuming, summaries, trends
from jurybox_gateway.browsing.prompts import prompts_for
from jurybox_gateway.conventions.page_tokens import cut_to_page
from jurybox_gateway.requests import ProjectHandlers
from jurybox_proto import browsing_pb2 as api
from jurybox_runtime.store.knowledge import passages_for


class BrowsingHandlers(ProjectHandlers):
    async def list_run_summaries(self, request: api.ListRunSummariesRequest) -> api.ListRunSummariesResponse:
        return await self._database.read(
            summaries.list_summaries, self._project, self._runtime.driver, request
        )

    async def list_revisions(self, request: api.ListRevisionsRequest) -> api.ListRevisionsResponse:
        listed = await self._database.read(summaries.list_revisions, self._project, request.run_id)
        cut_to_page(request, listed, listed.revisions, [str(each.revision) for each in listed.revisions])
        return listed

    async def resume_run(self, request: api.ResumeRunRequest) -> api.ResumeRunResponse:
        runtime = self._runtime
        run = await self._database.write(
            resuming.resume, self._project, runtime.driver, runtime.access, request
        )
        await self._advance(run)
        return api.ResumeRunResponse(run=run)

    async def list_items(self, request: api.ListItemsRequest) -> api.ListItemsResponse:
        return await self._database.read(finding.find_items, self._project, request)

    async def get_case(self, request: api.GetCaseRequest) -> api.GetCaseResponse:
        case, spec = await self._database.read(cases.read_case, self._project, request)
        first = case.items[0].item
        if first.position < 0 and spec.knowledge and not first.record.context:  # as its judges were given
            first.record.context.extend(
                await passages_for(self._database, self._project, spec.knowledge, first.record)
            )
            first.context_source = "knowledge"
        for each in case.items:
            each.prompts.extend(await asyncio.to_thread(prompts_for, spec.suite, each.item, first.record))
        return case

    async def get_trends(self, request: api.GetTrendsRequest) -> api.GetTrendsResponse:
        return await self._database.read(trends.read_trends, self._project, request.suite)
