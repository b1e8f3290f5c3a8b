"""Takes a topic's tasks: claim, keep the lease alive, do, record, then acknowledge."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from jurybox.errors import UnavailableError
from jurybox_proto.bus_pb2 import Ending, Outcome, Ready
from jurybox_proto.run_pb2 import RUN_STATE_FAILED
from jurybox_runtime.bus.base import Subscription, Topic
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.telemetry.service import TaskRecord
from jurybox_runtime.work import ledger
from jurybox_runtime.work.job import HaltedError, Job

MAX_ATTEMPTS = 5
HEARTBEAT_SECONDS = 1
RETRY_SECONDS = 0.5
# Several times a run's window, so that large runs leave room for a small one.
BATCHES_AT_ONCE = 100
MOST_PASSES = 8

logger = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, runtime: Runtime, topic: Topic, do: Callable[[Job], Awaitable[None]], limit: int
    ) -> None:
        self._runtime = runtime
        self._topic = topic
        self._do = do
        self._limit = limit
        self._owner = secrets.token_hex(8)
        self._held: dict[str, Job] = {}
        self._deadlines: set[asyncio.Timeout] = set()
        self._draining = False
        self._running: tuple[Subscription, asyncio.Task[None]] | None = None

    async def start(self) -> None:
        self._runtime.database.on_unsaved.append(self._hand_back_all)
        subscription = await self._runtime.bus.subscribe(self._topic, self._on_ready, self._limit)
        self._running = subscription, asyncio.create_task(self._renew_leases())

    async def stop(self) -> None:
        self._draining = True
        self._hand_back_all()
        logger.info("Stopping, with %d %s tasks in hand", len(self._held), self._topic)
        if (seconds := self._runtime.drain_seconds) is not None:
            for deadline in self._deadlines:
                deadline.reschedule(asyncio.get_running_loop().time() + seconds)
        if self._running:
            subscription, renewer = self._running
            await subscription.close()
            renewer.cancel()

    def _hand_back_all(self) -> None:
        for job in self._held.values():
            job.hand_back()

    async def _on_ready(self, ready: Ready) -> bool:
        if ready.work_id in self._held:
            return True
        try:
            return await self._passed_on(ready) or await self._take(ready)
        except UnavailableError as error:
            self._runtime.on_outage(error)
            return False

    async def _passed_on(self, ready: Ready) -> bool:
        """The bus deals tasks to whoever asks first, which would leave replicas with uneven shares."""
        own = sum(job.key.run == ready.run_id for job in self._held.values())
        if not (own and ready.run_id) or ready.passes >= MOST_PASSES:
            return False
        fewest = await self._runtime.database.read(
            ledger.fewest_in_other_hands, ready, self._topic, self._owner
        )
        if fewest is None or fewest >= own:
            return False
        passed = Ready()
        passed.CopyFrom(ready)
        passed.passes += 1
        await self._runtime.bus.publish(self._topic, passed)
        return True

    async def _take(self, ready: Ready) -> bool:
        runtime = self._runtime
        claim = await runtime.database.write(ledger.claim, ready, self._owner, runtime.lease_seconds)
        if claim is None:
            return True
        with runtime.telemetry.task(self._topic, ready, claim.task, claim.attempt) as record:
            return await self._work(ready, claim, record)

    async def _work(self, ready: Ready, claim: ledger.Claim, record: TaskRecord) -> bool:
        write = self._runtime.database.write
        job = self._held[ready.work_id] = Job(ready.work_id, claim.key, claim.task, self._held)
        job.calls = record.calls
        try:
            outcome = await self._attempt(job, claim.attempt)
            job.halt()  # so that a renewal which finds it finished does not take it for lost
            if outcome is not job.outcome:
                record.outcome = "handed_back" if self._draining else "failed"
            if outcome is None:
                await self._persist(
                    partial(write, ledger.release, ready, self._owner, failed=not self._draining)
                )
                return False
            if claim.task.detached:
                await self._persist(partial(write, ledger.remove, ready.project, [ready.work_id]))
            else:
                await self._persist(partial(write, ledger.finish, ready, self._owner, outcome))
        finally:
            self._held.pop(ready.work_id, None)
        if ready.run_id:
            await self._runtime.bus.publish(*ledger.advance_notice(claim.key.of_run))
        return True

    async def _persist(self, write: Callable[[], Awaitable[None]]) -> None:
        """Wait out an outage with the task in hand. Otherwise nobody could take it until its lease ended."""
        told = False
        while True:
            try:
                return await write()
            except UnavailableError as error:
                if self._draining:
                    raise
                if not told:
                    self._runtime.on_outage(error)
                told = True
            await asyncio.sleep(RETRY_SECONDS)

    async def _attempt(self, job: Job, attempt: int) -> Outcome | None:
        """None when the task should be tried again."""
        if attempt > MAX_ATTEMPTS:
            return _failure(job, "each time, its process stopped or lost the database")
        if self._draining:
            return None
        try:
            await self._do_until_drained(job)
        except HaltedError:
            if job.is_handed_back:
                return None
        except UnavailableError as error:
            self._runtime.on_outage(error)
            return None
        except Exception as error:
            logger.exception("Task %s of run %s failed", job.id, job.key.run)
            return _failure(job, type(error).__name__) if attempt == MAX_ATTEMPTS else None
        return job.outcome

    async def _do_until_drained(self, job: Job) -> None:
        if not job.task.WhichOneof("kind"):
            raise ValueError("The task is damaged, or is of a kind that only a later Jurybox knows.")
        deadline = asyncio.timeout(None)
        try:
            async with deadline:
                self._deadlines.add(deadline)
                await self._do(job)
        except TimeoutError:
            if not deadline.expired():
                raise
            logger.warning("Task %s outlasted JURYBOX_DRAIN_SECONDS, and is handed back", job.id)
            raise HaltedError from None
        finally:
            self._deadlines.discard(deadline)

    async def _renew_leases(self) -> None:
        lease = self._runtime.lease_seconds
        while True:
            await asyncio.sleep(min(HEARTBEAT_SECONDS, lease / 4))
            if jobs := list(self._held.values()):
                states = {job.id: (job.done, job.notice) for job in jobs}
                try:
                    held = await self._runtime.database.write(ledger.renew, self._owner, lease, states)
                except UnavailableError as error:
                    self._runtime.on_outage(error)
                    continue
                except Exception:
                    logger.exception("Leases could not be renewed")
                    continue
                for job in jobs:
                    if job.id not in held and not job.is_halted:
                        logger.warning("Task %s is no longer this process's, and stops here", job.id)
                    if held.get(job.id, True):
                        job.halt()


def _failure(job: Job, cause: str) -> Outcome:
    kind = job.task.WhichOneof("kind") or "damaged"
    reason = (
        f"A {kind} task failed {MAX_ATTEMPTS} times inside Jurybox ({cause}). "
        f"The log has the details under task {job.id}."
    )
    return Outcome(ending=Ending(state=RUN_STATE_FAILED, reason=reason))
