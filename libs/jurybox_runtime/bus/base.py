"""What every bus does. Delivery is at least once, and a message goes to one subscriber of its topic."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from enum import StrEnum

from jurybox_proto.bus_pb2 import Ready

REDELIVERY_SECONDS = 0.5
# A message is only a hint. Past this many deliveries it is dropped, and the sweep sends another.
MAX_DELIVERIES = 10

logger = logging.getLogger(__name__)


class Topic(StrEnum):
    ADVANCE = "advance"
    GENERATE = "generate"
    COLLECT = "collect"
    ANNOTATE = "annotate"
    JUDGE = "judge"
    AGGREGATE = "aggregate"


# Returns whether the message is dealt with. If not, or if it raises, the message comes again.
Handler = Callable[[Ready], Awaitable[bool]]


class Delivery(ABC):
    message: Ready

    @abstractmethod
    async def settle(self, handling: Awaitable[bool]) -> None:
        """Keep the message from others while it is handled, then acknowledge it or hand it back."""


class Subscription:
    """Handles up to `limit` messages at once, and takes another only when it has room."""

    def __init__(self, receive: Callable[[], Awaitable[Delivery]], handler: Handler, limit: int) -> None:
        self._handler = handler
        self._room = asyncio.Semaphore(limit)
        self._handling: set[asyncio.Task[None]] = set()
        self._receiver = asyncio.create_task(self._receive_all(receive))

    async def close(self) -> None:
        """Take no more messages, and wait for those in hand."""
        self._receiver.cancel()
        await asyncio.gather(self._receiver, *self._handling, return_exceptions=True)

    async def _receive_all(self, receive: Callable[[], Awaitable[Delivery]]) -> None:
        while True:
            await self._room.acquire()
            delivery = await receive()
            task = asyncio.create_task(delivery.settle(self._handle(delivery.message)))
            self._handling.add(task)
            task.add_done_callback(self._settled)

    async def _handle(self, message: Ready) -> bool:
        try:
            return await self._handler(message)
        except Exception:
            logger.exception("A message about run %s could not be handled", message.run_id)
            return False

    def _settled(self, task: asyncio.Task[None]) -> None:
        self._handling.discard(task)
        self._room.release()


class Bus(ABC):
    @abstractmethod
    async def publish(self, topic: Topic, message: Ready) -> None: ...

    @abstractmethod
    async def subscribe(self, topic: Topic, handler: Handler, limit: int) -> Subscription: ...

    @abstractmethod
    async def close(self) -> None: ...
