"""What the handlers share: whole uploads, and tasks that other services do for them."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from typing import Protocol, TypeVar

from jurybox import errors
from jurybox.errors import InputError, JuryboxError, UnavailableError
from jurybox_gateway import runs
from jurybox_proto.bus_pb2 import Outcome, Task
from jurybox_proto.run_pb2 import RUN_STATE_FAILED, Run
from jurybox_runtime.runtime import Runtime
from jurybox_runtime.store.statements import RevisionKey, RunKey
from jurybox_runtime.work import ledger

FIRST_POLL_SECONDS = 0.004
SLOWEST_POLL_SECONDS = 0.1
REQUEST_SECONDS = 120


class _Part(Protocol):
    last: bool


Part = TypeVar("Part", bound=_Part)


async def whole(parts: AsyncIterable[Part]) -> AsyncIterator[Part]:
    """To a gRPC server, an upload that its client gave up on can look like one that ended."""
    last = False
    async for part in parts:
        last = part.last
        yield part
    if not last:
        raise InputError("The upload ended without a part that has `last` set, so nothing was stored.")


class ProjectHandlers:
    def __init__(self, runtime: Runtime, project: str) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._project = project

    async def _live_run(self, run_id: str) -> Run:
        return await self._database.read(runs.live_run, self._project, self._runtime.driver, run_id)

    async def _advance(self, run: Run) -> None:
        await self._publish(ledger.advance_notice(RunKey(self._project, run.id)))

    async def _publish(self, notice: ledger.Notice) -> None:
        try:
            await self._runtime.bus.publish(*notice)
        except UnavailableError as error:  # the work is stored, so the sweep will announce it
            self._runtime.on_outage(error)

    async def _request(self, task: Task, seconds: float = REQUEST_SECONDS) -> Outcome:
        """Have the service that owns the matter do a task that belongs to no run, and wait for it."""
        runtime, key = self._runtime, RevisionKey(self._project, run="", revision=0)
        topic, ready = await self._database.write(
            ledger.add, key, task, 1, runtime.driver, runtime.lease_seconds
        )
        try:
            await self._publish((topic, ready))
            async with asyncio.timeout(seconds):
                outcome, pause = None, FIRST_POLL_SECONDS
                while outcome is None:
                    await asyncio.sleep(pause)
                    outcome = await self._database.read(ledger.outcome_of, ready)
                    pause = min(pause * 1.2, SLOWEST_POLL_SECONDS)
        except TimeoutError:
            raise UnavailableError(
                f"No service took up the {topic} task in {seconds} s. Check that all are running."
            ) from None
        finally:
            await asyncio.shield(self._database.write(ledger.remove, self._project, [ready.work_id]))
        if outcome.ending.state == RUN_STATE_FAILED:
            raise JuryboxError(outcome.ending.reason)
        if outcome.HasField("refusal"):
            raise getattr(errors, outcome.refusal.error)(outcome.refusal.message)
        return outcome
