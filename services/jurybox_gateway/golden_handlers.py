"""The API calls about golden sets and what the generator writes."""

import asyncio
import secrets
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import closing

from jurybox.batches import in_batches
from jurybox.errors import InputError, NotFoundError
from jurybox.selection import is_selected
from jurybox.suite.case_plan import case_plan, check_order
from jurybox.suite.generator_mistakes import DEFAULT_PERSONAS
from jurybox.suite.presets import PRESETS
from jurybox_gateway import generations
from jurybox_gateway.coverage import CoverageMeter
from jurybox_gateway.from_store import rejected_ids
from jurybox_gateway.intake.entries import Entries, check_decision, check_suite_name
from jurybox_gateway.intake.spec import checked_suite
from jurybox_gateway.requests import ProjectHandlers, whole
from jurybox_proto import service_pb2 as api
from jurybox_proto.bus_pb2 import GoldenImport, Task
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE
from jurybox_runtime.store.golden import GoldenSet


class GoldenHandlers(ProjectHandlers):
    async def list_presets(self, request: api.ListPresetsRequest) -> api.ListPresetsResponse:
        return api.ListPresetsResponse(presets=PRESETS.values())

    async def plan_cases(self, request: api.PlanCasesRequest) -> AsyncIterator[api.PlanCasesResponse]:
        suite = checked_suite(request.suite)
        has_knowledge = bool(suite.application.knowledge)
        check_order(suite, request.count, has_knowledge=has_knowledge)
        personas = await self._database.read(self._golden(suite.name).personas_to_write_for, suite)
        to_come = [f"persona {number + 1}" for number in range(suite.generator.personas or DEFAULT_PERSONAS)]
        names = [persona.name for persona in personas] or to_come
        for batch in in_batches(
            await asyncio.to_thread(case_plan, suite, request.count, names, has_knowledge=has_knowledge)
        ):
            yield api.PlanCasesResponse(cases=batch)

    async def stream_generation(
        self, request: api.StreamGenerationRequest
    ) -> AsyncIterator[api.StreamGenerationResponse]:
        run, generation, slots = await self._database.read(generations.summary, self._project, request.run_id)
        yield api.StreamGenerationResponse(generation=generation)
        for start in range(0, slots, generations.DRAFTS_AT_ONCE):
            for batch in in_batches(await self._database.read(generations.records, run, start)):
                yield api.StreamGenerationResponse(records=batch)

    async def import_golden(
        self, requests: AsyncIterable[api.ImportGoldenRequest]
    ) -> api.ImportGoldenResponse:
        upload = GoldenImport(upload=secrets.token_hex(8))
        with closing(Entries()) as entries:
            first = None
            async for part in whole(requests):
                first = first or part
                upload.suite = check_suite_name(first.suite)
                await asyncio.to_thread(entries.add, part.entries)
            entries.finish()
            if first and first.HasField("version"):
                upload.version = first.version
            await self._database.write(entries.store, self._project, upload.upload)
        try:
            return api.ImportGoldenResponse(
                change=(await self._request(Task(import_golden=upload))).golden_change
            )
        finally:
            await asyncio.shield(self._database.write(Entries.discard, self._project, upload.upload))

    async def approve_golden(self, request: api.ApproveGoldenRequest) -> api.ApproveGoldenResponse:
        request.kind = request.kind or ENTRY_KIND_CASE
        await self._database.read(check_decision, self._golden(request.suite), request)
        return api.ApproveGoldenResponse(
            change=(await self._request(Task(approve_golden=request))).golden_change
        )

    async def stream_golden(
        self, request: api.StreamGoldenRequest
    ) -> AsyncIterator[api.StreamGoldenResponse]:
        golden_set = self._golden(request.suite)
        latest = await self._database.read(golden_set.version)
        if not 0 <= request.version <= latest:
            raise NotFoundError(
                f"The golden set of {request.suite} has no version {request.version}. Its latest is {latest}."
            )
        version, after = request.version or latest, 0
        yield api.StreamGoldenResponse(version=version)
        while version and (
            page := await self._database.read(
                golden_set.page, request.kind or ENTRY_KIND_CASE, version, after
            )
        ):
            after = page[-1][0]
            wanted = (
                entry
                for _, entry in page
                if request.approval in (0, entry.approval) and is_selected(entry.record, request.filter)
            )
            for batch in in_batches(wanted):
                yield api.StreamGoldenResponse(version=version, entries=batch)

    async def measure_coverage(
        self, requests: AsyncIterable[api.MeasureCoverageRequest]
    ) -> api.MeasureCoverageResponse:
        meter = None
        async for part in whole(requests):
            if meter is None:
                suite = checked_suite(part.suite)
                meter = CoverageMeter(
                    suite, await self._database.read(rejected_ids, self._golden(suite.name))
                )
            await asyncio.to_thread(meter.add, part)
        if meter is None:
            raise InputError("The upload is empty.")
        return api.MeasureCoverageResponse(coverage=await self._database.read(meter.finish, self._project))

    def _golden(self, suite: str) -> GoldenSet:
        return GoldenSet(self._project, check_suite_name(suite))
