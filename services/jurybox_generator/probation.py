"""Finding out cheaply that a model cannot do the work."""

import asyncio
from collections.abc import Awaitable, Callable

from jurybox_runtime.work.job import Job

MOST_FRUITLESS = 3


class Probation:
    """Requests go one at a time until one yields something. If the first few do not, the run pauses."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._passed = False
        self._causes: list[str] = []
        self._turn = asyncio.Lock()

    async def attempt(self, job: Job, request: Callable[[], Awaitable[str | None]]) -> None:
        """`request` returns why it yielded nothing, if it did not."""
        async with self._turn:
            if not self._passed:
                await self._try_out(job, request)
                return
        await request()

    async def _try_out(self, job: Job, request: Callable[[], Awaitable[str | None]]) -> None:
        if len(self._causes) < MOST_FRUITLESS:
            if cause := await request():
                self._causes.append(cause)
            self._passed = not cause
        if len(self._causes) == MOST_FRUITLESS:
            job.pause(
                f"The model {self._model} wrote nothing usable for its first {MOST_FRUITLESS} requests: "
                f"{self._causes[-1].rstrip('.')}. Choose a stronger one to write with."
            )
