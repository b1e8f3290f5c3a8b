"""The gRPC client of a Jurybox server."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import grpc

from jurybox.errors import InputError, JuryboxError, NotFoundError, UnauthenticatedError, UnavailableError
from jurybox_proto import service_pb2 as api
from jurybox_proto.service_pb2_grpc import JuryboxServiceStub

MESSAGE_LIMITS = [("grpc.max_receive_message_length", 128 * 2**20)]
STATUS_CODES = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    NotFoundError: grpc.StatusCode.NOT_FOUND,
    UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    UnavailableError: grpc.StatusCode.UNAVAILABLE,
    JuryboxError: grpc.StatusCode.INTERNAL,
}
RECONNECT_SECONDS = (0.5, 1, 2, 4, 8, 15, 30)


class Client:
    """Implements `jurybox.api.Api`. The server is "host:port", or "https://host:port" for TLS."""

    def __init__(self, server: str, token: str) -> None:
        scheme, _, address = server.rstrip("/").rpartition("://")
        if not (token.isascii() and token.isprintable()):
            raise InputError("JURYBOX_TOKEN must be one line of ASCII.")
        self._server = server
        self._metadata = (("authorization", f"Bearer {token}"),)
        if scheme in ("https", "grpcs"):
            self._channel = grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(), MESSAGE_LIMITS)
        else:
            self._channel = grpc.aio.insecure_channel(address, MESSAGE_LIMITS)
        self._stub = JuryboxServiceStub(self._channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()

    async def submit_run(self, requests: AsyncIterable[api.SubmitRunRequest]) -> api.SubmitRunResponse:
        with self._errors():
            call = self._stub.SubmitRun(metadata=self._metadata)
            await _send(call, requests)
            return await call

    async def revise_run(self, request: api.ReviseRunRequest) -> api.ReviseRunResponse:
        with self._errors():
            return await self._stub.ReviseRun(request, metadata=self._metadata)

    async def cancel_run(self, request: api.CancelRunRequest) -> api.CancelRunResponse:
        with self._errors():
            return await self._stub.CancelRun(request, metadata=self._metadata)

    async def get_run(self, request: api.GetRunRequest) -> api.GetRunResponse:
        with self._errors():
            return await self._stub.GetRun(request, metadata=self._metadata)

    async def list_runs(self, request: api.ListRunsRequest) -> api.ListRunsResponse:
        with self._errors():
            return await self._stub.ListRuns(request, metadata=self._metadata)

    async def watch_run(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]:
        """Once the server has answered, this waits up to a minute for it to come back from a restart."""
        waits: Iterator[float] = iter(())
        while True:
            try:
                with self._errors():
                    async for response in self._stub.WatchRun(request, metadata=self._metadata):
                        waits, request = iter(RECONNECT_SECONDS), api.WatchRunRequest(run_id=response.run.id)
                        yield response
                return
            except UnavailableError:
                if (seconds := next(waits, None)) is None:
                    raise
                await asyncio.sleep(seconds)

    async def get_report(self, request: api.GetReportRequest) -> api.GetReportResponse:
        with self._errors():
            return await self._stub.GetReport(request, metadata=self._metadata)

    async def stream_items(self, request: api.StreamItemsRequest) -> AsyncIterator[api.StreamItemsResponse]:
        with self._errors():
            async for response in self._stub.StreamItems(request, metadata=self._metadata):
                yield response

    async def import_labels(
        self, requests: AsyncIterable[api.ImportLabelsRequest]
    ) -> api.ImportLabelsResponse:
        with self._errors():
            call = self._stub.ImportLabels(metadata=self._metadata)
            await _send(call, requests)
            return await call

    async def keep_labels(self, request: api.KeepLabelsRequest) -> api.KeepLabelsResponse:
        with self._errors():
            return await self._stub.KeepLabels(request, metadata=self._metadata)

    async def probe_target(self, request: api.ProbeTargetRequest) -> api.ProbeTargetResponse:
        with self._errors():
            return await self._stub.ProbeTarget(request, metadata=self._metadata)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.aio.AioRpcError as error:
            kind = next((kind for kind, code in STATUS_CODES.items() if code == error.code()), JuryboxError)
            if kind is UnavailableError or error.code() == grpc.StatusCode.CANCELLED:
                raise UnavailableError(
                    f"The server at {self._server} is not available: {error.details()}"
                ) from None
            raise kind(error.details()) from None


async def _send(call: Any, requests: AsyncIterable[Any]) -> None:
    """Written here, since gRPC would hide an error in the user's file behind a cancelled call."""
    try:
        # A write fails once the server has answered early, and the answer says why.
        with suppress(asyncio.InvalidStateError, grpc.aio.AioRpcError):
            async for request in requests:
                await call.write(request)
            await call.done_writing()
    except BaseException:
        call.cancel()
        raise
