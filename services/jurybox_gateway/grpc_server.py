"""The handlers over gRPC, with health and reflection."""

import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from jurybox.client import MESSAGE_LIMITS, STATUS_CODES
from jurybox.errors import InputError, JuryboxError
from jurybox_gateway.access.admitted import Admitted
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.handlers import Handlers
from jurybox_proto.calls_pb2 import SERVICES
from jurybox_runtime.telemetry import Telemetry

GRACE_SECONDS = 2

logger = logging.getLogger(__name__)
Context = grpc.aio.ServicerContext[Any, Any]


class GrpcServer:
    def __init__(self, gatekeeper: Gatekeeper | Handlers, telemetry: Telemetry, token: str = "") -> None:
        if isinstance(gatekeeper, Handlers):  # remove once `serve` passes a Gatekeeper
            gatekeeper = Gatekeeper(gatekeeper._runtime, token, gatekeeper.pages_url)
        self._gatekeeper = gatekeeper
        self._telemetry = telemetry
        self._health = health.aio.HealthServicer()
        # Without this option, a second server would silently share the port with the first.
        self._server = grpc.aio.server(options=[*MESSAGE_LIMITS, ("grpc.so_reuseport", 0)])
        # Built from the descriptor, so no call can be added that skips the token.
        for service in SERVICES:
            methods = {method.name: self._method(method) for method in service.methods}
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

    def _method(self, method: Any) -> "grpc.RpcMethodHandler[Any, Any]":
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()

        async def reply(request: Any, context: Context) -> Any:
            async with self._call(method.name, context) as calls:
                try:
                    return await getattr(calls, name)(request)
                except JuryboxError:
                    # A gRPC client that is still writing can lose an early answer.
                    while method.client_streaming and await anext(request, None) is not None:
                        pass
                    raise

        async def stream(request: Any, context: Context) -> None:
            async with self._call(method.name, context) as calls:
                async for response in getattr(calls, name)(request):
                    await context.write(response)

        build: Callable[..., Any] = grpc.unary_unary_rpc_method_handler
        if method.server_streaming or method.client_streaming:
            build = (
                grpc.unary_stream_rpc_method_handler
                if method.server_streaming
                else grpc.stream_unary_rpc_method_handler
            )
        codecs = (
            GetMessageClass(method.input_type).FromString,
            GetMessageClass(method.output_type).SerializeToString,
        )
        return build(stream if method.server_streaming else reply, *codecs)  # type: ignore[no-any-return]

    @asynccontextmanager
    async def _call(self, name: str, context: Context) -> AsyncIterator[Admitted]:
        """Check the token, join the caller's trace, and turn errors into statuses."""
        metadata = {
            key: value for key, value in context.invocation_metadata() or () if isinstance(value, str)
        }
        try:
            calls = await self._gatekeeper.admit(metadata)
            with self._telemetry.span(name, metadata):
                yield calls
        except JuryboxError as error:
            # Details travel in a header, whose size is limited.
            await context.abort(
                next(STATUS_CODES[kind] for kind in type(error).__mro__ if kind in STATUS_CODES),
                str(error)[:2000],
            )
        except Exception:
            logger.exception("%s failed", name)
            await context.abort(grpc.StatusCode.INTERNAL, "The server failed. Its log has the details.")
