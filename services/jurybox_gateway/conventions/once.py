"""Request ids: a call is done once, by the gateway that gets it first, and its answer is kept for retries."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from jurybox.errors import UnavailableError
from jurybox.methods import Method
from jurybox_core.digest import Digest
from jurybox_gateway.conventions.receipts import Receipt
from jurybox_gateway.requests import whole
from jurybox_runtime.runtime import Runtime

POLL_SECONDS = 0.05
# The event loop holds its tasks only weakly.
_under_way: set[asyncio.Task[Any]] = set()


class _AnsweredError(Exception):
    """Ends a handler that has read an upload, before it stores any of it."""

    def __init__(self, response: bytes) -> None:
        self.response = response


class Once:
    def __init__(self, runtime: Runtime, project: str, method: Method, request_id: str) -> None:
        self._database = runtime.database
        self._method = method
        self._receipt = Receipt(project, request_id, runtime.lease_seconds)
        self._content = Digest()
        self._content.add(method.name)
        self._renewer: asyncio.Task[None] | None = None

    async def unary(self, handle: Callable[[Any], Awaitable[Any]], request: Any) -> Any:
        async def work() -> Any:
            self._content.add(request.SerializeToString(deterministic=True))
            await self._claim()
            return await handle(request)

        return await self._see_through(work)

    async def upload(self, handle: Callable[[Any], Awaitable[Any]], parts: AsyncIterable[Any]) -> Any:
        """The id is claimed as the upload ends, so one that is cut short leaves it free."""

        async def claimed_at_the_end() -> AsyncIterator[Any]:
            async for part in whole(parts):
                self._content.add(part.SerializeToString(deterministic=True))
                yield part
            await self._claim()

        async def work() -> Any:
            if not await self._database.read(self._receipt.exists):
                return await handle(claimed_at_the_end())
            async for _ in claimed_at_the_end():  # the handler might refuse today what it took before
                pass
            raise UnavailableError("The first call with this request id failed meanwhile. Send it again.")

        return await self._see_through(work)

    async def _see_through(self, work: Callable[[], Awaitable[Any]]) -> Any:
        """The work goes on if its caller hangs up, since that caller's retry will ask for the answer."""
        task = asyncio.create_task(self._recorded(work))
        _under_way.add(task)
        task.add_done_callback(_forget)
        return await asyncio.shield(task)

    async def _recorded(self, work: Callable[[], Awaitable[Any]]) -> Any:
        try:
            response = await work()
        except _AnsweredError as answered:
            return self._method.response.FromString(answered.response)
        except Exception:
            if self._renewer:
                await self._database.write(self._receipt.release)
            raise
        else:
            await self._database.write(self._receipt.keep, response.SerializeToString())
            return response
        finally:
            if self._renewer:
                self._renewer.cancel()

    async def _claim(self) -> None:
        content = self._content.hex()
        while not await self._database.write(self._receipt.claim, content):
            while await self._database.read(self._receipt.is_in_hand, content):  # noqa: ASYNC110
                await asyncio.sleep(POLL_SECONDS)
            if (response := await self._database.read(self._receipt.answer, content)) is not None:
                raise _AnsweredError(response)
        self._renewer = asyncio.create_task(self._renew())

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(self._receipt.lease_seconds / 4)
            with suppress(UnavailableError):
                await self._database.write(self._receipt.renew)


def _forget(task: asyncio.Task[Any]) -> None:
    _under_way.discard(task)
    if not task.cancelled():
        task.exception()  # a caller that hung up has no use for it
