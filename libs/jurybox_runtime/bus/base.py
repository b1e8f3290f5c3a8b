"""What every bus does. Delivery is at least once, and a message goes to one subscriber of its topic."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable
from enum import StrEnum

from jurybox_proto.bus_pb2 import Ready

REDELIVERY_SECONDS = 0.5
CANCEL_AGAIN_SECONDS = 1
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
    count: int  # how many times the message has come

    @abstractmethod
    async def settle(self, handling: Awaitable[bool]) -> None:
        """Keep the message from others while it is handled, then acknowledge it or hand it back."""


Receiver = Callable[[], Awaitable[Delivery]]


class Subscription:
    """Handles up to `limit` messages at once, and takes another only when it has room."""

    def __init__(self, receive: Receiver, handler: Handler, limit: int) -> None:
        self._handler = handler
        self._closed = False
        self._room = asyncio.Semaphore(limit)
        self._handling: set[asyncio.Task[None]] = set()
        self._receiver = asyncio.create_task(self._receive_all(receive))

    @property
    def is_broken(self) -> bool:
        return self._receiver.done() and not self._closed

    async def close(self) -> None:
        """Take no more messages, and wait for those in hand."""
        self._closed = True
        # Python 3.11's wait_for, which nats-py uses, drops a cancellation that comes together with a result.
        while self._receiver.cancel():
            await asyncio.wait([self._receiver], timeout=CANCEL_AGAIN_SECONDS)
        await asyncio.gather(self._receiver, *self._handling, return_exceptions=True)

    async def _receive_all(self, receive: Receiver) -> None:
        while not self._closed:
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
    def __init__(self) -> None:
        self.redeliveries: Counter[Topic] = Counter()
        self._subscriptions: list[Subscription] = []

    @property
    def is_reachable(self) -> bool:
        return True

    @property
    def is_stuck(self) -> bool:
        """Whether this process will take no more messages until it is restarted."""
        return any(subscription.is_broken for subscription in self._subscriptions)

    async def subscribe(self, topic: Topic, handler: Handler, limit: int) -> Subscription:
        next_delivery = await self._receiver(topic)

        async def receive() -> Delivery:
            delivery = await next_delivery()
            self.redeliveries[topic] += delivery.count > 1
            return delivery

        self._subscriptions.append(Subscription(receive, handler, limit))
        return self._subscriptions[-1]

    @abstractmethod
    async def publish(self, topic: Topic, message: Ready) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _receiver(self, topic: Topic) -> Receiver: ...
