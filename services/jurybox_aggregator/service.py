"""The messages and tasks that the aggregator takes, and the sweep for lost ones."""

import asyncio
import logging
from collections import Counter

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
from jurybox_runtime.work.worker import MAX_ATTEMPTS, Worker

TASKS_AT_ONCE = 2
ADVANCES_AT_ONCE = 4
SWEEPS_PER_LEASE = 4

logger = logging.getLogger(__name__)


class Aggregator:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._worker = Worker(runtime, Topic.AGGREGATE, self._do, TASKS_AT_ONCE)
        self._failed_advances: Counter[RunKey] = Counter()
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
        runtime, run = self._runtime, RunKey(ready.project, ready.run_id)
        try:
            with runtime.telemetry.step(Topic.ADVANCE, ready):
                await self._publish(
                    await runtime.database.write(
                        conductor.advance, run, runtime.driver, runtime.lease_seconds
                    )
                )
        except UnavailableError as error:
            runtime.on_outage(error)
            return False
        except Exception as error:
            await self._count_failure(run, type(error).__name__)
            raise
        del self._failed_advances[run]
        return True

    async def _count_failure(self, run: RunKey, cause: str) -> None:
        self._failed_advances[run] += 1
        if self._failed_advances[run] >= MAX_ATTEMPTS:
            del self._failed_advances[run]
            reason = (
                f"Steering the run failed {MAX_ATTEMPTS} times inside Jurybox ({cause}). "
                "The log has the details."
            )
            await self._runtime.database.write(conductor.give_up, run, self._runtime.driver, reason)

    async def _sweep_forever(self) -> None:
        runtime, was_out = self._runtime, False
        while True:
            await asyncio.sleep(runtime.lease_seconds / SWEEPS_PER_LEASE)
            try:
                if was_out:  # nobody could renew a lease either, so live workers get time to
                    await runtime.database.ping()
                    await asyncio.sleep(runtime.lease_seconds / 2)
                    was_out = False
                await self._publish(
                    await runtime.database.write(conductor.sweep, runtime.driver, runtime.lease_seconds)
                )
            except UnavailableError as error:
                runtime.on_outage(error)
                was_out = True
            except Exception:
                logger.exception("The sweep failed")

    async def _publish(self, notices: list[Notice]) -> None:
        await asyncio.gather(*(self._runtime.bus.publish(*notice) for notice in notices))


def _measure(database: Database, key: RevisionKey, task: Task) -> Outcome:
    # Loaded here, off the event loop and only when needed. A release's statistics take half a second.
    from jurybox_aggregator.gating import seat_judges
    from jurybox_aggregator.reporting import write_report

    if task.HasField("gate"):
        return seat_judges(database, key, task)
    with database.reading() as connection:
        is_release = read_revision(connection, key).spec.HasField("release")
    if not is_release:
        return write_report(database, key, task)
    from jurybox_aggregator.releases.deciding import write_release

    return write_release(database, key, task)
