"""The messages and tasks that the aggregator takes, and the sweep for lost ones."""

import asyncio
import logging

from jurybox.errors import UnavailableError
from jurybox_aggregator import conductor
from jurybox_proto.bus_pb2 import Outcome, Ready, Task
from jurybox_runtime.bus.base import Subscription, Topic
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.work.job import Job
from jurybox_runtime.work.ledger import Notice
from jurybox_runtime.work.worker import Worker

TASKS_AT_ONCE = 2
ADVANCES_AT_ONCE = 4
SWEEPS_PER_LEASE = 4

logger = logging.getLogger(__name__)


class Aggregator:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._worker = Worker(runtime, Topic.AGGREGATE, self._do, TASKS_AT_ONCE)
        self._running: tuple[Subscription, asyncio.Task[None]] | None = None

    async def start(self) -> None:
        await self._worker.start()
        advances = await self._runtime.bus.subscribe(Topic.ADVANCE, self._advance, ADVANCES_AT_ONCE)
        self._running = advances, asyncio.create_task(self._sweep_forever())

    async def stop(self) -> None:
        if self._running:
            advances, sweeper = self._running
            sweeper.cancel()
            await advances.close()
        await self._worker.stop()

    async def _do(self, job: Job) -> None:
        job.outcome.CopyFrom(await asyncio.to_thread(_measure, self._runtime.database, job.key, job.task))

    async def _advance(self, ready: Ready) -> bool:
        runtime = self._runtime
        try:
            with runtime.telemetry.step(Topic.ADVANCE, ready):
                run = RunKey(ready.project, ready.run_id)
                await self._publish(
                    await runtime.database.write(
                        conductor.advance, run, runtime.driver, runtime.lease_seconds
                    )
                )
        except UnavailableError as error:
            runtime.on_outage(error)
            return False
        return True

    async def _sweep_forever(self) -> None:
        runtime = self._runtime
        while True:
            await asyncio.sleep(runtime.lease_seconds / SWEEPS_PER_LEASE)
            try:
                await self._publish(
                    await runtime.database.write(conductor.sweep, runtime.driver, runtime.lease_seconds)
                )
            except UnavailableError as error:
                runtime.on_outage(error)
            except Exception:
                logger.exception("The sweep failed")

    async def _publish(self, notices: list[Notice]) -> None:
        await asyncio.gather(*(self._runtime.bus.publish(*notice) for notice in notices))


def _measure(database: Database, key: RevisionKey, task: Task) -> Outcome:
    # scikit-learn takes a second to load, so it loads here, off the event loop and only when needed.
    from jurybox_aggregator.gating import seat_judges
    from jurybox_aggregator.releases.deciding import write_release
    from jurybox_aggregator.reporting import write_report

    if task.HasField("gate"):
        return seat_judges(database, key, task)
    with database.reading() as connection:
        is_release = read_revision(connection, key).spec.HasField("release")
    return (write_release if is_release else write_report)(database, key, task)
