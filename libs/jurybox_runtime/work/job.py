"""A task in a worker's hands, and how it is told to stop."""

import asyncio
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from typing import Any, NoReturn

from jurybox_proto.bus_pb2 import Ending, Outcome, Task
from jurybox_proto.run_pb2 import RUN_STATE_PAUSED
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.telemetry.calls import CallWatch


class HaltedError(Exception):
    """The job may start no more calls."""


class Job:
    def __init__(self, work_id: str, key: RevisionKey, task: Task, held: dict[str, "Job"]) -> None:
        self.id = work_id
        self.key = key
        self.task = task
        self.outcome = Outcome()
        self.done = 0
        self.notice = ""
        self.calls: CallWatch | None = None  # unless traces or metrics are wanted
        self._held = held
        self._halted = asyncio.Event()

    def halt(self) -> None:
        self._halted.set()

    def check(self) -> None:
        if self._halted.is_set():
            raise HaltedError

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), seconds)
        self.check()

    def interrupt(self, outcome: Outcome) -> None:
        """Halt this process's jobs of the run at once. The aggregator halts the others."""
        for job in [self, *self._held.values()]:
            if job is self or (job.key == self.key and self.key.run):
                job.outcome.changed_models[:] = sorted({*job.outcome.changed_models, *outcome.changed_models})
                if outcome.HasField("ending") and not job._halted.is_set():
                    job.outcome.ending.CopyFrom(outcome.ending)
                job.halt()

    def pause(self, reason: str) -> NoReturn:
        self.interrupt(Outcome(ending=Ending(state=RUN_STATE_PAUSED, reason=reason)))
        raise HaltedError


async def finish_all(calls: Iterable[Coroutine[Any, Any, object]]) -> None:
    """Run the calls together. One that fails cancels no other, since those are already paid for."""
    errors = [
        end for end in await asyncio.gather(*calls, return_exceptions=True) if isinstance(end, BaseException)
    ]
    if errors:
        raise next((error for error in errors if not isinstance(error, HaltedError)), errors[0])
