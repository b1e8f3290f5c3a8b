"""The handlers over gRPC, with health and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from jurybox.errors import InputError, JuryboxError
from jurybox.methods import MAX_MESSAGE_BYTES, METHODS, Method
from jurybox.statuses import TRAILER, codes_of, status_of
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.answering import Handle, answering
from jurybox_gateway.conventions.sizes import check_protobuf
from jurybox_proto.calls_pb2 import SERVICES
from jurybox_runtime.telemetry import Telemetry

GRACE_SECONDS = 2
OPTIONS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Without this, a second server would silently share the port with the first.
    ("grpc.so_reuseport", 0),
    # Clients ping during a quiet watch, to learn of a connection that has died.
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]

Context = grpc.aio.ServicerContext[Any, Any]


class GrpcServer:
    def __init__(self, gatekeeper: Gatekeeper, telemetry: Telemetry) -> None:
        self._gatekeeper = gatekeeper
        self._telemetry = telemetry
        self._health = health.aio.HealthServicer()
        self._server = grpc.aio.server(options=OPTIONS)
        # Built from the descriptor, so no call can be added that skips the token.
        for service in SERVICES:
            methods = {each.name: self._method(METHODS[each.full_name]) for each in service.methods}
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service.full_name, methods)]
            )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [*(service.full_name for service in SERVICES), health.SERVICE_NAME, reflection.SERVICE_NAME],
            self._server,
        )

    async def start(self, host: str, port: int, tls: grpc.ServerCredentials | None = None) -> int:
        server, address = self._server, f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        try:
            bound = server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
        except RuntimeError:
            raise InputError(f"Cannot listen on {host}:{port}. Choose a free JURYBOX_GRPC_PORT.") from None
        await self._server.start()
        for service in SERVICES:
            await self._health.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
        return bound

    async def stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(GRACE_SECONDS)

    def _method(self, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
        """Requests come as bytes, since gRPC would answer one that it cannot read with INTERNAL."""

        async def reply(request: bytes, context: Context) -> Any:
            async with self._call(method, context) as handle:
                return await handle(_read(method, request))

        async def upload(parts: AsyncIterator[bytes], context: Context) -> Any:
            async with self._call(method, context) as handle:
                try:
                    return await handle(_read(method, part) async for part in parts)
                except JuryboxError:
                    async for _ in parts:  # a gRPC client that is still writing can lose an early answer
                        pass
                    raise

        async def stream(request: bytes, context: Context) -> None:
            async with self._call(method, context) as handle:
                async for response in handle(_read(method, request)):
                    await context.write(response)

        write = method.response.SerializeToString
        if method.uploads:
            return grpc.stream_unary_rpc_method_handler(upload, None, write)
        if method.streams:
            return grpc.unary_stream_rpc_method_handler(stream, None, write)
        return grpc.unary_unary_rpc_method_handler(reply, None, write)

    @asynccontextmanager
    async def _call(self, method: Method, context: Context) -> AsyncIterator[Handle]:
        metadata = {
            key: value for key, value in context.invocation_metadata() or () if isinstance(value, str)
        }
        try:
            async with answering(self._gatekeeper, self._telemetry, method, metadata, "grpc") as handle:
                yield handle
        except JuryboxError as error:
            status = status_of(error)
            await context.abort(
                codes_of(error).grpc, status.message, ((TRAILER, status.SerializeToString()),)
            )


def _read(method: Method, request: bytes) -> Any:
    try:
        check_protobuf(request, method.request.DESCRIPTOR)
        return method.request.FromString(request)
    except (DecodeError, IndexError):
        raise InputError(
            f"The message is not a {method.request.DESCRIPTOR.full_name}, or is nested too deeply.",
            reason="MALFORMED",
        ) from None
