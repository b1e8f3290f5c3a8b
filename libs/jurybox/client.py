"""The gRPC client of a Jurybox server."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

import grpc
from google.protobuf.message import Message

from jurybox.errors import InputError, JuryboxError, NotFoundError, UnauthenticatedError, UnavailableError
from jurybox_proto import service_pb2 as api
from jurybox_proto.service_pb2_grpc import JuryboxServiceStub

T = TypeVar("T")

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
        return await self._upload(self._stub.SubmitRun, requests)

    async def revise_run(self, request: api.ReviseRunRequest) -> api.ReviseRunResponse:
        return await self._call(self._stub.ReviseRun, request)

    async def cancel_run(self, request: api.CancelRunRequest) -> api.CancelRunResponse:
        return await self._call(self._stub.CancelRun, request)

    async def get_run(self, request: api.GetRunRequest) -> api.GetRunResponse:
        return await self._call(self._stub.GetRun, request)

    async def list_runs(self, request: api.ListRunsRequest) -> api.ListRunsResponse:
        return await self._call(self._stub.ListRuns, request)

    async def watch_run(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]:
        """Once the server has answered, this waits up to a minute for it to come back from a restart."""
        waits: Iterator[float] = iter(())
        while True:
            try:
                async for response in self._stream(self._stub.WatchRun, request):
                    waits, request = iter(RECONNECT_SECONDS), api.WatchRunRequest(run_id=response.run.id)
                    yield response
                return
            except UnavailableError:
                if (seconds := next(waits, None)) is None:
                    raise
                await asyncio.sleep(seconds)

    async def get_report(self, request: api.GetReportRequest) -> api.GetReportResponse:
        return await self._call(self._stub.GetReport, request)

    def stream_items(self, request: api.StreamItemsRequest) -> AsyncIterator[api.StreamItemsResponse]:
        return self._stream(self._stub.StreamItems, request)

    async def import_labels(
        self, requests: AsyncIterable[api.ImportLabelsRequest]
    ) -> api.ImportLabelsResponse:
        return await self._upload(self._stub.ImportLabels, requests)

    async def keep_labels(self, request: api.KeepLabelsRequest) -> api.KeepLabelsResponse:
        return await self._call(self._stub.KeepLabels, request)

    async def probe_target(self, request: api.ProbeTargetRequest) -> api.ProbeTargetResponse:
        return await self._call(self._stub.ProbeTarget, request)

    def stream_labels(self, request: api.StreamLabelsRequest) -> AsyncIterator[api.StreamLabelsResponse]:
        return self._stream(self._stub.StreamLabels, request)

    def plan_cases(self, request: api.PlanCasesRequest) -> AsyncIterator[api.PlanCasesResponse]:
        return self._stream(self._stub.PlanCases, request)

    def stream_generation(
        self, request: api.StreamGenerationRequest
    ) -> AsyncIterator[api.StreamGenerationResponse]:
        return self._stream(self._stub.StreamGeneration, request)

    async def import_golden(
        self, requests: AsyncIterable[api.ImportGoldenRequest]
    ) -> api.ImportGoldenResponse:
        return await self._upload(self._stub.ImportGolden, requests)

    async def approve_golden(self, request: api.ApproveGoldenRequest) -> api.ApproveGoldenResponse:
        return await self._call(self._stub.ApproveGolden, request)

    def stream_golden(self, request: api.StreamGoldenRequest) -> AsyncIterator[api.StreamGoldenResponse]:
        return self._stream(self._stub.StreamGolden, request)

    async def measure_coverage(
        self, requests: AsyncIterable[api.MeasureCoverageRequest]
    ) -> api.MeasureCoverageResponse:
        return await self._upload(self._stub.MeasureCoverage, requests)

    async def list_presets(self, request: api.ListPresetsRequest) -> api.ListPresetsResponse:
        return await self._call(self._stub.ListPresets, request)

    async def _call(self, method: Callable[..., Awaitable[T]], request: Message) -> T:
        with self._errors():
            return await method(request, metadata=self._metadata)

    async def _stream(self, method: Callable[..., AsyncIterable[T]], request: Message) -> AsyncIterator[T]:
        with self._errors():
            async for response in method(request, metadata=self._metadata):
                yield response

    async def _upload(self, method: Callable[..., Awaitable[T]], requests: AsyncIterable[Message]) -> T:
        """Written part by part, since gRPC would hide an error in the user's file behind a cancelled call."""
        # A refused token is learnt here: gRPC can lose a refusal that comes in mid-upload.
        await self.list_runs(api.ListRunsRequest(page_size=1))
        call = method(metadata=self._metadata)
        writer: Any = call
        with self._errors():
            try:
                with suppress(asyncio.InvalidStateError):  # the call has ended, and its status says why
                    async for request in requests:
                        await writer.write(request)
                    await writer.done_writing()
                return await call
            finally:
                writer.cancel()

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
