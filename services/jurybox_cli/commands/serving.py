"""serve: services that run until they are told to stop."""

import asyncio
import os
import secrets
import socket
from contextlib import AsyncExitStack, suppress

from jurybox.errors import InputError, suggestion
from jurybox_cli import operations_port
from jurybox_cli.process import Exit, favour_requests
from jurybox_cli.terminal import say
from jurybox_cli.wiring import GATEWAY, WORKERS, Server, log_outage, running
from jurybox_gateway import http_server
from jurybox_gateway.access.gatekeeper import Gatekeeper
from jurybox_gateway.access.oidc_settings import OidcSettings
from jurybox_gateway.access.tls import server_credentials
from jurybox_gateway.grpc_server import GrpcServer
from jurybox_gateway.people import signing_in
from jurybox_runtime.calls.access import Access, OperatorAccess
from jurybox_runtime.calls.keyring import KeyringAccess
from jurybox_runtime.home import make_home
from jurybox_runtime.operations import Operations
from jurybox_runtime.runtime import SERVER, Runtime
from jurybox_runtime.settings import LOOPBACK, Settings
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT
from jurybox_runtime.telemetry.logs import configure_logging
from jurybox_runtime.telemetry.metrics import Metrics
from jurybox_runtime.vitals import Vitals

SERVICES = (GATEWAY, *WORKERS)


async def serve(settings: Settings, named: list[str]) -> Exit:
    names = _chosen(settings, named)
    operations = Operations.from_environment(os.environ)
    configure_logging(operations)
    favour_requests()
    with suppress(asyncio.CancelledError):  # told to stop before it has started, or twice
        async with AsyncExitStack() as stack:
            vitals = await _start(stack, settings, operations, names)
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            vitals.draining = True
            if GATEWAY in names:  # load balancers take a moment to notice
                await asyncio.sleep(operations.drain_delay_seconds)
    return Exit.DONE


async def _start(
    stack: AsyncExitStack, settings: Settings, operations: Operations, names: list[str]
) -> Vitals:
    """The operations port opens first and closes last, so that it answers while the rest waits or drains."""
    server = Server(Vitals(), Metrics())
    probed = stack.enter_context(operations_port.listen(settings.host, operations.metrics_port))
    probes = operations_port.operations_app(names, server.vitals, server.metrics)
    await stack.enter_async_context(http_server.serving(probes, probed))
    say(f"Metrics: {http_server.local_url(probed)}/metrics")
    workers = [name for name in names if name != GATEWAY]
    runtime = await stack.enter_async_context(
        running(settings, workers, _access(settings), SERVER, log_outage, server)
    )
    listener = stack.enter_context(http_server.listen(settings.host, settings.http_port))
    lines = [f"Health: {http_server.local_url(listener)}/healthz"]
    if GATEWAY in names:
        lines += await _start_gateway(stack, settings, runtime, listener)
    else:
        await stack.enter_async_context(
            http_server.serving(http_server.health_app(runtime.database), listener)
        )
    server.vitals.started = True
    say("\n".join([*lines, f"Serving {', '.join(names)}."]))
    return server.vitals


def _is_personal(settings: Settings) -> bool:
    """Whether only this computer can reach it. Its user could call any host anyway."""
    shared = settings.nats_url or settings.database_url or settings.public_url
    return settings.host in LOOPBACK and not (shared or OidcSettings.from_environment(os.environ))


def _access(settings: Settings) -> Access:
    personal = _is_personal(settings)
    hosts = settings.allowed_hosts or (("*",) if personal else ())
    access: Access = OperatorAccess(os.environ, hosts, settings.credentials)
    if personal:
        access = KeyringAccess(access, settings.home)
    return access


async def _start_gateway(
    stack: AsyncExitStack, settings: Settings, runtime: Runtime, listener: socket.socket
) -> list[str]:
    """Returns the lines that say how to reach it."""
    from jurybox_gateway.web.app import pages_app  # the other services start sooner without the pages

    url = settings.public_url or http_server.local_url(listener)
    tls = server_credentials(settings.tls_cert, settings.tls_key)
    gatekeeper = Gatekeeper(runtime, settings.token or _kept_token(settings), str(url))
    pages = await pages_app(gatekeeper, url, OidcSettings.from_environment(os.environ))
    await stack.enter_async_context(http_server.serving(pages, listener))
    grpc = GrpcServer(gatekeeper, runtime.telemetry)
    port = await grpc.start(settings.host, settings.grpc_port, tls)
    lines = [f"gRPC: JURYBOX_SERVER={'https://' * bool(tls)}{settings.host}:{port}"]
    stack.push_async_callback(grpc.stop)
    if not settings.token:
        lines.append(f"Token: JURYBOX_TOKEN=$(cat {settings.home.absolute() / 'token'})")
    if not _is_personal(settings):  # many people read a hosted gateway's log
        return [*lines, f"Pages: {url}", "`jurybox sign-in` prints the operator's link."]
    link = signing_in.addressed(
        await runtime.database.write(signing_in.create_link, DEFAULT_PROJECT, ""), str(url)
    )
    return [*lines, f"Pages: {url}", f"Sign in as {link.person.name or 'the owner'}, once: {link.url}"]


def _chosen(settings: Settings, named: list[str]) -> list[str]:
    names = list(dict.fromkeys(name.lower().replace("_", "-") for name in named)) or list(SERVICES)
    for name in names:
        if name not in SERVICES:
            raise InputError(f"There is no service {name!r}. {suggestion(name, SERVICES)}")
    if len(names) < len(SERVICES) and not settings.nats_url:
        raise InputError(
            "Services in separate processes talk over NATS. Set JURYBOX_NATS_URL, or name no service."
        )
    return names


def _kept_token(settings: Settings) -> str:
    """Made once, and readable only by its owner."""
    path = settings.home / "token"
    make_home(settings.home)
    path.touch(mode=0o600)
    if not path.read_text("ascii").strip():
        path.write_text(secrets.token_urlsafe(32), "ascii")
    return path.read_text("ascii").strip()
