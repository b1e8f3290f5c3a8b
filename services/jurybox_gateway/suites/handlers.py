"""The API calls about the suites that a server keeps."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from sqlalchemy import Connection

from jurybox.api import Api, coverage_upload, golden_upload
from jurybox.errors import InputError
from jurybox.suite.settled import chosen_target
from jurybox.suite.yaml_text import MAX_SUITE_BYTES
from jurybox_gateway.conventions.page_tokens import cut_to_page
from jurybox_gateway.exports.handlers import pieces_of
from jurybox_gateway.intake.spec import checked_suite
from jurybox_gateway.intake.spool import Spool
from jurybox_gateway.requests import whole
from jurybox_gateway.suites import adoption, keys, labels, store
from jurybox_gateway.suites.archive import write_archive
from jurybox_gateway.suites.files import NewFiles, remove_file
from jurybox_gateway.suites.gaps import gaps_in, refuse_gaps
from jurybox_gateway.suites.listing import ListingHandlers
from jurybox_gateway.suites.order_estimate import estimate_order
from jurybox_gateway.suites.run_estimate import estimate_run
from jurybox_gateway.suites.upload import KeptUpload
from jurybox_proto import suites_pb2 as api
from jurybox_proto.golden_pb2 import ENTRY_KIND_CASE, GoldenEntry
from jurybox_runtime.calls.keyring import KeyringAccess

RUNS_SHOWN = 20


class SuiteHandlers(ListingHandlers):
    async def save_suite(self, request: api.SaveSuiteRequest) -> api.SaveSuiteResponse:
        if request.suite.ByteSize() > MAX_SUITE_BYTES:
            raise InputError(f"The suite is larger than the limit of {MAX_SUITE_BYTES:,} bytes.")
        # A mistake may be a secret that was written out, so a suite that has one is never stored.
        await asyncio.to_thread(checked_suite, request.suite)

        def save(connection: Connection) -> str:
            suite_id = store.save(connection, self._project, request)
            keys.keep(self._runtime.access, request.keys)  # a key that is refused undoes the save
            return suite_id

        return api.SaveSuiteResponse(kept=await self._whole_suite(await self._database.write(save)))

    async def get_suite(self, request: api.GetSuiteRequest) -> api.GetSuiteResponse:
        return api.GetSuiteResponse(kept=await self._whole_suite(request.id, request.name))

    async def list_suites(self, request: api.ListSuitesRequest) -> api.ListSuitesResponse:
        suites = await self._database.read(store.listed, self._project, self._runtime.driver)
        listed = api.ListSuitesResponse(suites=suites)
        cut_to_page(request, listed, listed.suites, [kept.suite.name for kept in suites])
        return listed

    async def delete_suite(self, request: api.DeleteSuiteRequest) -> api.DeleteSuiteResponse:
        removed = await self._database.write(store.remove, self._project, request.id, request.etag)
        others = await self._database.read(store.all_kept, self._project)
        keys.forget(self._runtime.access, removed.suite, [other.suite for other in others])
        return api.DeleteSuiteResponse()

    async def adopt_suite(self, request: api.AdoptSuiteRequest) -> api.AdoptSuiteResponse:
        revision = await self._database.read(adoption.latest_submission, self._project, request.name)
        with closing(Spool(GoldenEntry)) as entries:

            def gather(connection: Connection) -> None:
                for entry in adoption.cases_to_adopt(connection, revision):
                    entries.append(entry)

            suite_id = await self._database.write(adoption.adopt, revision)
            await self._database.read(gather)
            if len(entries):
                await cast(Api, self).import_golden(golden_upload(request.name, entries))
        return api.AdoptSuiteResponse(kept=await self._whole_suite(suite_id))

    async def put_suite_files(
        self, requests: AsyncIterable[api.PutSuiteFilesRequest]
    ) -> api.PutSuiteFilesResponse:
        parts = whole(requests)
        first = await anext(parts)
        await self._database.read(store.read_kept, self._project, first.id)
        with closing(NewFiles(first.role, first.target)) as files:
            await asyncio.to_thread(files.add, first.documents, first.records)
            async for part in parts:
                await asyncio.to_thread(files.add, part.documents, part.records)
            files.check_not_empty()
            await self._database.write(files.store, self._project, first.id)
        return api.PutSuiteFilesResponse(files=files.files.values())

    async def delete_suite_file(self, request: api.DeleteSuiteFileRequest) -> api.DeleteSuiteFileResponse:
        kept = await self._database.read(store.read_kept, self._project, request.id)
        if any((file.role, file.name) == (request.role, request.name) for file in kept.files):
            await self._database.write(remove_file, self._project, kept.id, request.role, request.name)
        return api.DeleteSuiteFileResponse()

    async def export_suite(self, request: api.ExportSuiteRequest) -> AsyncIterator[api.ExportSuiteResponse]:
        upload = await self._suite_upload(request.id)
        with TemporaryDirectory() as folder:
            path = Path(folder, "suite.zip")
            await self._database.read(write_archive, upload, path)
            async for content in pieces_of(path):
                yield api.ExportSuiteResponse(content=content)

    async def estimate_suite(self, request: api.EstimateSuiteRequest) -> api.EstimateSuiteResponse:
        upload = await self._suite_upload(request.id)
        if request.HasField("cases"):
            return await self._database.read(estimate_order, upload, request.cases.count)
        target = chosen_target(upload.suite, request.target)
        refuse_gaps(upload.kept, target)
        return await self._database.read(estimate_run, upload, self._golden_index(upload.suite.name), target)

    async def start_suite(self, request: api.StartSuiteRequest) -> api.StartSuiteResponse:
        upload = await self._suite_upload(request.id)
        if request.order.WhichOneof("kind"):
            refuse_gaps(upload.kept, "", api.SETUP_STEP_DOCUMENTS)
            parts = upload.order(request.order, fresh=request.fresh)
        else:
            refuse_gaps(upload.kept, chosen_target(upload.suite, request.target))
            parts = await asyncio.to_thread(upload.run, request.target, fresh=request.fresh)
        submitted = await cast(Api, self).submit_run(parts)
        return api.StartSuiteResponse(run=submitted.run, resumed=submitted.resumed)

    async def measure_suite_coverage(
        self, request: api.MeasureSuiteCoverageRequest
    ) -> api.MeasureSuiteCoverageResponse:
        upload = await self._suite_upload(request.id)
        measured = await cast(Api, self).measure_coverage(coverage_upload(upload.suite, upload.documents()))
        return api.MeasureSuiteCoverageResponse(coverage=measured.coverage)

    async def list_credentials(self, request: api.ListCredentialsRequest) -> api.ListCredentialsResponse:
        access = self._runtime.access
        return api.ListCredentialsResponse(
            credentials=access.credentials(), takes_keys=isinstance(access, KeyringAccess)
        )

    async def _suite_upload(self, suite_id: str) -> KeptUpload:
        return KeptUpload(self._database, self._project, await self._whole_suite(suite_id))

    async def _whole_suite(self, suite_id: str, name: str = "") -> api.KeptSuite:
        def read(connection: Connection) -> api.KeptSuite:
            kept = store.read_kept(connection, self._project, suite_id, name)
            suite, runtime = kept.suite, self._runtime
            states = self._golden_index(suite.name).states(connection, ENTRY_KIND_CASE)
            kept.approved_cases, kept.pending_cases = states["approved"], states["pending"]
            kept.runs.extend(
                store.latest_runs(connection, self._project, runtime.driver, suite.name, RUNS_SHOWN)
            )
            kept.labels_set_aside.update(labels.set_aside(connection, self._project, suite))
            kept.gaps.extend(gaps_in(kept, runtime.access))
            return kept

        return await self._database.read(read)
