"""Putting services together: in one process for a command, or as a server's."""

import asyncio
import logging
import math
import os
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from jurybox.errors import UnavailableError
from jurybox_aggregator.service import Aggregator
from jurybox_annotation.service import annotation
from jurybox_cli.waiting import once_reachable
from jurybox_collector.service import collector
from jurybox_gateway.handlers import Handlers
from jurybox_gateway.projects import directory
from jurybox_generator.service import generator
from jurybox_judge_runner.service import judge_runner
from jurybox_proto.service_pb2 import SubmitRunRequest, SubmitRunResponse
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.bus.base import Bus
from jurybox_runtime.bus.in_process import InProcessBus
from jurybox_runtime.calls.access import Access, UserAccess
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.own_variables import note_variables
from jurybox_runtime.operations import Operations
from jurybox_runtime.runtime import Runtime, Service
from jurybox_runtime.settings import Settings
from jurybox_runtime.store.database import Database, database_url
from jurybox_runtime.store.tables.projects import DEFAULT_PROJECT
from jurybox_runtime.telemetry import Telemetry
from jurybox_runtime.telemetry.traces import Traces
from jurybox_runtime.vitals import Vitals

if TYPE_CHECKING:
    from jurybox_runtime.telemetry.metrics import Metrics

GATEWAY = "gateway"
WORKERS: dict[str, Callable[[Runtime, Callers], Service]] = {
    "generator": generator,
    "collector": collector,
    "annotation": lambda runtime, _: annotation(runtime),
    "judge-runner": judge_runner,
    "aggregator": lambda runtime, _: Aggregator(runtime),
}


@dataclass(frozen=True)
class Server:
    """What only a server has. It also waits for NATS and PostgreSQL, and bounds its drain."""

    vitals: Vitals
    metrics: "Metrics"


@asynccontextmanager
async def running(
    settings: Settings,
    workers: Iterable[str],
    access: Access,
    driver: str,
    on_outage: Callable[[UnavailableError], None],
    server: Server | None = None,
) -> AsyncIterator[Runtime]:
    """Yields the runtime for the gateway's handlers."""
    operations, metrics = Operations.from_environment(os.environ), server.metrics if server else None
    async with AsyncExitStack() as stack:
        traces = Traces(os.environ, with_content=operations.trace_content)
        stack.push_async_callback(asyncio.to_thread, traces.close)
        database = Database(database_url(settings), migrates=operations.migrate)
        stack.callback(database.close)
        if server:
            server.vitals.database = database
            await once_reachable(database.ping, math.inf if settings.database_url else 0)
        bus = await once_reachable(lambda: _bus(settings, operations, driver), math.inf if server else 0)
        stack.push_async_callback(bus.close)
        if server:
            server.vitals.bus = bus
        callers = Callers(database, access, metrics)
        stack.push_async_callback(callers.close)
        telemetry, drain = (
            Telemetry(traces, metrics).of(GATEWAY),
            operations.drain_seconds if server else None,
        )
        runtime = Runtime(database, bus, access, telemetry, driver, settings.lease_seconds, on_outage, drain)
        services = [
            WORKERS[name](replace(runtime, telemetry=telemetry.of(name)), callers) for name in workers
        ]

        async def stop_all() -> None:
            await asyncio.gather(*(service.stop() for service in services))

        stack.push_async_callback(stop_all)
        for service in services:
            await service.start()
        yield runtime


class _CommandHandlers(Handlers):
    """Notes where the user's own suites send their variables, for `jurybox review`."""

    def __init__(self, runtime: Runtime, project: str, settings: Settings) -> None:
        super().__init__(runtime, project)
        self.pages_url, self._home = settings.pages_url, settings.home

    async def submit_run(self, requests: AsyncIterable[SubmitRunRequest]) -> SubmitRunResponse:
        suite = Suite()

        async def watched() -> AsyncIterator[SubmitRunRequest]:
            async for part in requests:
                suite.MergeFrom(part.spec.suite)
                yield part

        response = await super().submit_run(watched())
        note_variables(self._home, suite)
        return response


async def project_of(settings: Settings, runtime: Runtime) -> str:
    if settings.project in ("", DEFAULT_PROJECT):
        return DEFAULT_PROJECT
    await runtime.database.read(directory.birth, settings.project)
    return settings.project


@asynccontextmanager
async def embedded(settings: Settings) -> AsyncIterator[Handlers]:
    """Every service, in this process, for one command. An outage ends the command with its cause."""
    outages: list[UnavailableError] = []
    command = asyncio.current_task()

    def give_up(error: UnavailableError) -> None:
        outages.append(error)
        if command and len(outages) == 1:
            command.cancel()

    try:
        async with running(
            settings, WORKERS, UserAccess(os.environ), secrets.token_hex(8), give_up
        ) as runtime:
            with runtime.telemetry.span("command", {}, protocol="command"):
                yield _CommandHandlers(runtime, await project_of(settings, runtime), settings)
    except asyncio.CancelledError:
        if outages:
            raise UnavailableError(
                f"{outages[0]}\nOnce that is put right, repeat the command to resume."
            ) from None
        raise


def log_outage(error: UnavailableError) -> None:
    """For a process that waits for the database or the bus to come back."""
    logging.getLogger(__name__).warning("%s", error)


async def _bus(settings: Settings, operations: Operations, driver: str) -> Bus:
    if not settings.nats_url:
        return InProcessBus()
    from jurybox_runtime.bus.jetstream import JetStreamBus

    return await JetStreamBus.connect(settings.nats_url, driver, settings.lease_seconds, operations.nats)
