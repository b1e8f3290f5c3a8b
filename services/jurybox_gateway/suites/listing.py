"""The API calls that review a golden set a page at a time."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from jurybox.errors import ConflictError
from jurybox_gateway.intake.entries import check_decision, check_suite_name
from jurybox_gateway.requests import ProjectHandlers
from jurybox_gateway.suites.golden_index import GoldenIndex
from jurybox_proto import suites_pb2 as api
from jurybox_proto.bus_pb2 import Task
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, GoldenChange
from jurybox_proto.service_pb2 import ApproveGoldenRequest
from jurybox_runtime.store.golden import GoldenSet

INDEXES_KEPT = 8


class ListingHandlers(ProjectHandlers):
    async def list_golden(self, request: api.ListGoldenRequest) -> api.ListGoldenResponse:
        return await self._database.read(self._golden_index(request.query.suite).page, request)

    async def decide_golden(self, request: api.DecideGoldenRequest) -> api.DecideGoldenResponse:
        query = request.query
        version, lines = await self._database.read(self._golden_index(query.suite).find, query)
        if version != request.version:
            raise ConflictError(
                "The list has changed since you opened it, so nothing was decided. Look at it again."
            )
        decision = ApproveGoldenRequest(
            suite=query.suite, kind=query.kind or ENTRY_KIND_CASE, approval=request.approval, version=version
        )
        await self._database.read(check_decision, GoldenSet(self._project, query.suite), decision)
        if not lines:  # a decision with no names would take all that are pending
            return api.DecideGoldenResponse(change=GoldenChange(version=version))
        decision.names.extend(line.name for line in lines)
        outcome = await self._request(Task(approve_golden=decision))
        return api.DecideGoldenResponse(change=outcome.golden_change)

    @cached_property
    def _golden_index(self) -> Callable[[str], GoldenIndex]:
        @lru_cache(INDEXES_KEPT)
        def index(suite: str) -> GoldenIndex:
            return GoldenIndex(GoldenSet(self._project, check_suite_name(suite)))

        return index
