"""The API call that sends a report's files."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from jurybox.api import Api
from jurybox.batches import BATCH_BYTES
from jurybox.errors import refuse_fields, suggestion
from jurybox_gateway.requests import ProjectHandlers
from jurybox_proto.export_pb2 import ExportReportRequest, ExportReportResponse
from jurybox_proto.release_pb2 import StreamRecordRequest
from jurybox_proto.service_pb2 import GetReportRequest

RESULTS = ("results.csv", "results.xlsx")


class ExportHandlers(ProjectHandlers):
    async def export_report(self, request: ExportReportRequest) -> AsyncIterator[ExportReportResponse]:
        # Loaded only here, since most commands never need the templates.
        from jurybox_gateway.exports.records import write_results
        from jurybox_gateway.exports.reports import REPORT_FILES, write_report_files
        from jurybox_gateway.pages.release_view import ReleaseView
        from jurybox_gateway.pages.rendering import encode
        from jurybox_gateway.releases.files import RECORD, TEXTS

        api, name = cast(Api, self), request.file
        report = (
            await api.get_report(GetReportRequest(run_id=request.run_id, revision=request.revision))
        ).report
        names = dict.fromkeys([*REPORT_FILES, *RESULTS, *([*TEXTS, RECORD] if report.decision else [])])
        if name not in names:
            refuse_fields([("file", f"this report has no file {name[:60]!r}. {suggestion(name, names)}")])
        if name == RECORD:
            record = StreamRecordRequest(run_id=report.run_id, revision=report.revision)
            async for part in api.stream_record(record):
                yield ExportReportResponse(content=part.content)
            return
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            if report.decision and name in TEXTS:
                await asyncio.to_thread(path.write_bytes, encode(TEXTS[name](ReleaseView(report))))
            elif name in RESULTS:
                await write_results(api, report.run_id, report.revision, path)
            else:
                await write_report_files(api, report, path.parent, name)
            async for content in pieces_of(path):
                yield ExportReportResponse(content=content)


async def pieces_of(path: Path) -> AsyncIterator[bytes]:
    with await asyncio.to_thread(path.open, "rb") as file:
        while content := await asyncio.to_thread(file.read, BATCH_BYTES):
            yield content
