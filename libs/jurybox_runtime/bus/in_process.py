"""The bus of a single process."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, replace

from jurybox_proto.bus_pb2 import Ready
from jurybox_runtime.bus.base import MAX_DELIVERIES, REDELIVERY_SECONDS, Bus, Delivery, Receiver, Topic


@dataclass
class _QueuedDelivery(Delivery):
    message: Ready
    queue: asyncio.Queue[Delivery]
    count: int = 1

    async def settle(self, handling: Awaitable[bool]) -> None:
        if not await handling and self.count < MAX_DELIVERIES:
            again = replace(self, count=self.count + 1)
            asyncio.get_running_loop().call_later(REDELIVERY_SECONDS, self.queue.put_nowait, again)


class InProcessBus(Bus):
    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[Topic, asyncio.Queue[Delivery]] = {topic: asyncio.Queue() for topic in Topic}

    async def publish(self, topic: Topic, message: Ready) -> None:
        self._queues[topic].put_nowait(_QueuedDelivery(message, self._queues[topic]))

    async def close(self) -> None:
        self._queues.clear()

    async def _receiver(self, topic: Topic) -> Receiver:
        return self._queues[topic].get
