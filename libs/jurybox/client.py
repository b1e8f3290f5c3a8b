"""The gRPC client of a Jurybox server."""

import asyncio
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from jurybox.errors import (
    ConflictError,
    ForbiddenError,
    InputError,
    JuryboxError,
    NotFoundError,
    UnauthenticatedError,
    UnavailableError,
)
from jurybox_proto import service_pb2 as api
from jurybox_proto.calls_pb2 import Calls

MESSAGE_LIMITS = [("grpc.max_receive_message_length", 128 * 2**20)]
STATUS_CODES = {
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    ConflictError: grpc.StatusCode.ABORTED,
    ForbiddenError: grpc.StatusCode.PERMISSION_DENIED,
    NotFoundError: grpc.StatusCode.NOT_FOUND,
    UnauthenticatedError: grpc.StatusCode.UNAUTHENTICATED,
    UnavailableError: grpc.StatusCode.UNAVAILABLE,
    JuryboxError: grpc.StatusCode.INTERNAL,
}
RECONNECT_SECONDS = (0.5, 1, 2, 4, 8, 15, 30)


class Client(Calls):
    """Implements `jurybox.api.Api`. The server is "host:port", or "https://host:port" for TLS.

    A project's token needs no `project`. `server_ca` is a PEM file of whom to trust, and turns TLS on.
    """

    def __init__(self, server: str, token: str, project: str = "", server_ca: Path | None = None) -> None:
        scheme, _, address = server.rstrip("/").rpartition("://")
        if not (token.isascii() and token.isprintable()):
            raise InputError("JURYBOX_TOKEN must be one line of ASCII.")
        if not (project.isascii() and project.isprintable()):
            raise InputError("JURYBOX_PROJECT must be a project's name, such as hr.")
        self._server = server
        self._metadata = (("authorization", f"Bearer {token}"), ("jurybox-project", project))
        if scheme in ("https", "grpcs") or server_ca:
            self._channel = grpc.aio.secure_channel(address, _trusting(server_ca), MESSAGE_LIMITS)
        else:
            self._channel = grpc.aio.insecure_channel(address, MESSAGE_LIMITS)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()

    async def watch_run(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]:
        """Once the server has answered, this waits up to a minute for it to come back from a restart."""
        waits: Iterator[float] = iter(())
        while True:
            try:
                async for response in super().watch_run(request):
                    waits, request = iter(RECONNECT_SECONDS), api.WatchRunRequest(run_id=response.run.id)
                    yield response
                return
            except UnavailableError:
                if (seconds := next(waits, None)) is None:
                    raise
                await asyncio.sleep(seconds)

    async def _reply(self, method: str, request: Any) -> Any:
        if isinstance(request, AsyncIterable):
            return await self._upload(method, request)
        with self._errors():
            return await self._channel.unary_unary(*_wire(method))(request, metadata=self._metadata)

    async def _replies(self, method: str, request: Any) -> AsyncIterator[Any]:
        with self._errors():
            async for response in self._channel.unary_stream(*_wire(method))(
                request, metadata=self._metadata
            ):
                yield response

    async def _upload(self, method: str, requests: AsyncIterable[Message]) -> Any:
        """Written part by part, since gRPC would hide an error in the user's file behind a cancelled call."""
        # A refused token is learnt here: gRPC can lose a refusal that comes in mid-upload.
        await self.list_runs(api.ListRunsRequest(page_size=1))
        call = self._channel.stream_unary(*_wire(method))(metadata=self._metadata)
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


def _trusting(authority: Path | None) -> grpc.ChannelCredentials:
    if authority is None:
        return grpc.ssl_channel_credentials()
    try:
        ssl.create_default_context(cafile=authority)  # gRPC would report a wrong file as an outage
    except OSError as error:
        raise InputError(f"JURYBOX_SERVER_CA must be a PEM file of certificates: {error.strerror}.") from None
    return grpc.ssl_channel_credentials(authority.read_bytes())


def _wire(name: str) -> tuple[str, Callable[[Any], bytes], Callable[[bytes], Any]]:
    """A call's path, and how its messages are written and read."""
    method = descriptor_pool.Default().FindMethodByName(name)
    path = f"/{method.containing_service.full_name}/{method.name}"
    return (
        path,
        GetMessageClass(method.input_type).SerializeToString,
        GetMessageClass(method.output_type).FromString,
    )
