"""The API calls about releases."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from itertools import count
from typing import cast

from sqlalchemy import Connection, select

from jurybox.api import Api, run_upload
from jurybox.errors import InputError
from jurybox.releases import with_baseline
from jurybox_gateway.items import reported_revision
from jurybox_gateway.releases.order import compared_targets
from jurybox_gateway.requests import ProjectHandlers
from jurybox_gateway.runs import read_run
from jurybox_gateway.suites.gaps import refuse_gaps
from jurybox_gateway.suites.upload import KeptUpload
from jurybox_proto.release_pb2 import (
    StartReleaseRequest,
    StartReleaseResponse,
    StreamRecordRequest,
    StreamRecordResponse,
)
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import StreamItemsRequest
from jurybox_proto.suites_pb2 import GetSuiteRequest
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.releases import release_records


class ReleaseHandlers(ProjectHandlers):
    async def start_release(self, request: StartReleaseRequest) -> StartReleaseResponse:
        api = cast(Api, self)
        kept = (await api.get_suite(GetSuiteRequest(id=request.suite_id))).kept
        baseline, candidate = compared_targets(kept.suite, request.candidate, request.order)
        for target in filter(None, (baseline, candidate)):
            refuse_gaps(kept, target)
        files = KeptUpload(self._database, self._project, kept)
        spec = RunSpec(suite=kept.suite, target=candidate, release=request.order, select=request.select)
        cases = await asyncio.to_thread(files.cases, baseline or candidate)
        rows = cases, files.recorded(candidate), files.calibration()
        upload = run_upload(spec, *rows, documents=files.documents(), fresh=request.fresh)
        submitted = await api.submit_run(with_baseline(upload, files.recorded(baseline)))
        return StartReleaseResponse(run_id=submitted.run.id, resumed=submitted.resumed)

    async def stream_record(self, request: StreamRecordRequest) -> AsyncIterator[StreamRecordResponse]:
        key = await self._database.read(reported_revision, self._project, request.run_id, request.revision)
        for number in count():
            if piece := await self._database.read(_piece, key, number):
                yield StreamRecordResponse(content=piece)
            elif number:
                return
            else:
                raise InputError(f"Run {key.run} is not a release, and so has no record.")


def item_requests(
    connection: Connection, project: str, request: StreamItemsRequest
) -> list[StreamItemsRequest]:
    """A release's items are those of its runs. The baseline's are sent only for labelling, and last."""
    run = read_run(connection, project, request.run_id)
    if not run.children:
        return [request]
    baseline, *others = run.children
    revision = reported_revision(connection, project, run.id, request.revision).revision
    return [
        StreamItemsRequest(run_id=child, revision=revision, selection=request.selection)
        for child in [*others, *[baseline] * bool(request.selection)]
    ]


def _piece(connection: Connection, key: RevisionKey, number: int) -> bytes | None:
    query = select(release_records.c.body).where(
        key.owns(release_records), release_records.c.number == number
    )
    stored = connection.scalar(query)
    return None if stored is None else zlib.decompress(stored)
