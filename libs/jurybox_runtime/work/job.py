"""A task in a worker's hands, and how it is told to stop."""

import asyncio
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NoReturn

from jurybox_proto.bus_pb2 import Ending, Outcome, Task
from jurybox_proto.run_pb2 import RUN_STATE_PAUSED
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.telemetry.calls import CallWatch

_in_one_piece = ContextVar("in_one_piece", default=False)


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
        self.is_handed_back = False
        self._halted = asyncio.Event()
        self._winding_down = asyncio.Event()

    @property
    def is_halted(self) -> bool:
        return self._halted.is_set()

    def halt(self) -> None:
        self._halted.set()
        self._winding_down.set()

    def hand_back(self) -> None:
        """Start nothing new, and leave the rest to whoever takes the task next."""
        self.is_handed_back = True
        self._winding_down.set()

    @contextmanager
    def in_one_piece(self) -> Iterator[None]:
        """For calls that finish what is already paid for. They go on though the task is handed back."""
        token = _in_one_piece.set(True)
        try:
            yield
        finally:
            _in_one_piece.reset(token)

    def check(self) -> None:
        if self._winding_down.is_set() and self._ending().is_set():
            raise HaltedError

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._ending().wait()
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

    def _ending(self) -> asyncio.Event:
        return self._halted if _in_one_piece.get() else self._winding_down


async def finish_all(calls: Iterable[Coroutine[Any, Any, object]]) -> None:
    """Run the calls together. One that fails cancels no other, since those are already paid for."""
    errors = [
        end for end in await asyncio.gather(*calls, return_exceptions=True) if isinstance(end, BaseException)
    ]
    if errors:
        raise next((error for error in errors if not isinstance(error, HaltedError)), errors[0])
