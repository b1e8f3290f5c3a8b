"""The asynchronous gRPC client of a Jurybox server. `jurybox.sync_client` has the same without a loop."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

import grpc

from jurybox.api import suite_upload
from jurybox.connection import OPTIONS, RETRY_SECONDS, Connection, Retries, Upload, with_request_id
from jurybox.methods import METHODS, Method
from jurybox.saving import replacing
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import Calls
from jurybox_proto.export_pb2 import ExportReportRequest
from jurybox_proto.report_pb2 import Report


class Client(Calls):
    """Implements `jurybox.api.Api`. The server is "host:port", or "https://host:port" for TLS.

    A project's token needs no `project`. `server_ca` is a PEM file of whom to trust, and turns TLS on.
    A call that is safe to repeat waits up to `retry_seconds` for a server that is unavailable.
    """

    def __init__(
        self,
        server: str,
        token: str,
        project: str = "",
        server_ca: Path | None = None,
        retry_seconds: float = RETRY_SECONDS,
    ) -> None:
        self._connection = to = Connection(server, token, project, server_ca, retry_seconds)
        self._channel: Any = (
            grpc.aio.secure_channel(to.address, to.tls, OPTIONS)
            if to.tls
            else grpc.aio.insecure_channel(to.address, OPTIONS)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()

    async def run_suite(self, path: Path | str, target: str = "", *, fresh: bool = False) -> Report:
        """Runs a suite file, or resumes its unfinished run, and waits for the report."""
        submitted = await self.submit_run(suite_upload(path, target, fresh=fresh))
        return await self.wait_for_report(submitted.run.id)

    async def wait_for_report(self, run_id: str) -> Report:
        """Waits until the run stops. The report's `state` says whether it finished."""
        async for change in self.watch_run(api.WatchRunRequest(run_id=run_id)):
            last = api.GetReportRequest(run_id=change.run.id, revision=change.run.revision)
        return (await self.get_report(last)).report

    async def download(self, report: Report, file: str, to: Path | str) -> None:
        """Saves one of a report's files, such as "report.html". It appears whole or not at all."""
        request = ExportReportRequest(run_id=report.run_id, revision=report.revision, file=file)
        with replacing(Path(to)) as saved:
            async for piece in self.export_report(request):
                saved.write(piece.content)

    async def _reply(self, method: str, request: Any) -> Any:
        called = METHODS[method]
        if called.uploads:
            return await self._upload(called, request)
        call = self._channel.unary_unary(called.grpc_path, None, called.response.FromString)
        sent = with_request_id(called, request).SerializeToString()
        return await self._persist(called, lambda: call(sent, metadata=self._connection.metadata))

    async def _replies(self, method: str, request: Any) -> AsyncIterator[Any]:
        called = METHODS[method]
        call = self._channel.unary_stream(called.grpc_path, None, called.response.FromString)
        retries = Retries(self._connection, called)
        while True:
            responses = call(request.SerializeToString(), metadata=self._connection.metadata)
            try:
                async for response in responses:
                    request = retries.resumed_after(request, response)
                    yield response
                return
            except grpc.RpcError as failure:
                await asyncio.sleep(retries.wait_after(failure))
            finally:
                responses.cancel()

    async def _upload(self, method: Method, parts: AsyncIterable[Any]) -> Any:
        # A refused token is learnt here: gRPC can lose a refusal that comes in mid-upload.
        await self.list_presets(api.ListPresetsRequest())
        with TemporaryFile() as file:
            upload = Upload(method, file)
            async for part in parts:
                upload.add(part)
            return await self._persist(method, lambda: self._send(method, upload))

    async def _send(self, method: Method, upload: Upload) -> Any:
        call = self._channel.stream_unary(method.grpc_path, None, method.response.FromString)
        writer = call(metadata=self._connection.metadata)
        try:
            with suppress(asyncio.InvalidStateError):  # the call has ended, and its status says why
                for part in upload:
                    await writer.write(part)
                await writer.done_writing()
            return await writer
        finally:
            writer.cancel()

    async def _persist(self, method: Method, call: Callable[[], Awaitable[Any]]) -> Any:
        retries = Retries(self._connection, method)
        while True:
            try:
                response = await call()
            except grpc.RpcError as failure:
                await asyncio.sleep(retries.wait_after(failure))
            else:
                self._connection.has_answered = True
                return response
