"""The bus of a hosted installation: one work-queue stream, with a pull consumer for each topic."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

from google.protobuf.message import DecodeError
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js.api import ConsumerConfig, RetentionPolicy
from nats.js.client import JetStreamContext
from nats.js.errors import NotFoundError

from jurybox.errors import UnavailableError
from jurybox_proto.bus_pb2 import Ready
from jurybox_runtime.bus.base import MAX_DELIVERIES, REDELIVERY_SECONDS, Bus, Delivery, Receiver, Topic
from jurybox_runtime.bus.options import NatsOptions

STREAM = "JURYBOX"
CONNECT_SECONDS = 5
FETCH_SECONDS = 5
# A server that has gone silent is noticed after three of these.
PING_SECONDS = 10
# The database holds the work, so old messages and idle consumers can go.
EXPIRY_SECONDS = 3600

logger = logging.getLogger(__name__)


class _JetStreamDelivery(Delivery):
    def __init__(self, received: Msg, ack_seconds: float) -> None:
        self.message = Ready.FromString(received.data)
        self.count = received.metadata.num_delivered
        self._received = received
        self._ack_seconds = ack_seconds

    async def settle(self, handling: Awaitable[bool]) -> None:
        keeper = asyncio.create_task(self._keep_alive())
        try:
            handled = await handling
        finally:
            keeper.cancel()
        # A message that is handed back on its last delivery would stay in the stream.
        again = not handled and self.count < MAX_DELIVERIES
        with suppress(NatsError):  # without its answer, the server delivers it again
            await (self._received.nak(REDELIVERY_SECONDS) if again else self._received.ack())

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(self._ack_seconds / 3)
            with suppress(NatsError):
                await self._received.in_progress()


class JetStreamBus(Bus):
    def __init__(self, client: Client, namespace: str, ack_seconds: float, replicas: int) -> None:
        super().__init__()
        self._client = client
        self._replicas = replicas
        self._stream = client.jetstream()
        self._namespace = namespace
        self._ack_seconds = ack_seconds

    @classmethod
    async def connect(
        cls, url: str, namespace: str, ack_seconds: float, options: NatsOptions | None = None
    ) -> "JetStreamBus":
        client, options = Client(), options or NatsOptions()
        security = options.security()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                servers = [server.strip() for server in url.split(",")]
                await client.connect(
                    servers,
                    error_cb=_log,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=1,
                    ping_interval=PING_SECONDS,
                    **security,
                )
            bus = cls(client, namespace, ack_seconds, options.replicas)
            await bus._settle_stream()
        except (NatsError, OSError) as error:
            cause = client.last_error or error
            if client.is_connected:
                await client.close()
            raise UnavailableError(
                f"Cannot use NATS at JURYBOX_NATS_URL: {cause}. It must be running, with JetStream on."
            ) from None
        return bus

    @property
    def is_reachable(self) -> bool:
        return self._client.is_connected

    @property
    def is_stuck(self) -> bool:
        return self._client.is_closed or super().is_stuck  # a closed client never reconnects

    async def publish(self, topic: Topic, message: Ready) -> None:
        try:
            await self._stream.publish(self._subject(topic), message.SerializeToString())
        except (NatsError, TimeoutError) as error:
            raise UnavailableError(f"Cannot publish to NATS: {error}") from error

    async def close(self) -> None:
        await self._client.close()

    async def _receiver(self, topic: Topic) -> Receiver:
        with suppress(NatsError, TimeoutError):  # receiving tries again
            await self._settle_consumer(topic)
        consumer = await self._stream.pull_subscribe_bind(self._consumer_name(topic), STREAM)
        return lambda: self._receive(topic, consumer)

    async def _receive(self, topic: Topic, consumer: JetStreamContext.PullSubscription) -> Delivery:
        while True:
            try:
                # One at a time: a message stands for a whole batch, and nats-py's larger fetches
                # can sit on a lone message until they time out.
                (received,) = await consumer.fetch(1, timeout=FETCH_SECONDS)
                return _JetStreamDelivery(received, self._ack_seconds)
            except asyncio.CancelledError:
                # The server would answer the open request, and that message would wait out its ack time.
                with suppress(NatsError):
                    await consumer.unsubscribe()
                raise
            except DecodeError:
                logger.error("Dropped a message on %s that is not Jurybox's", received.subject)
                with suppress(NatsError):
                    await received.ack()
            except (NatsError, TimeoutError) as error:
                if not isinstance(error, TimeoutError):
                    await asyncio.sleep(REDELIVERY_SECONDS)
                # Silence may mean that the server came back without its storage.
                with suppress(NatsError, TimeoutError):
                    await self._restore(topic)

    async def _restore(self, topic: Topic) -> None:
        await self._settle_stream()
        try:
            await self._stream.consumer_info(STREAM, self._consumer_name(topic))
        except NotFoundError:
            await self._settle_consumer(topic)

    async def _settle_stream(self) -> None:
        """It is made or grown. It is never shrunk, since a command may have no setting for that."""
        try:
            config = (await self._stream.stream_info(STREAM)).config
        except NotFoundError:
            await self._stream.add_stream(
                name=STREAM,
                subjects=["jurybox.>"],
                retention=RetentionPolicy.WORK_QUEUE,
                max_age=EXPIRY_SECONDS,
                num_replicas=self._replicas,
            )
        else:
            if (config.num_replicas or 1) < self._replicas:
                await self._stream.update_stream(config.evolve(num_replicas=self._replicas))

    async def _settle_consumer(self, topic: Topic) -> None:
        """One that exists is updated, so that it follows a change of lease."""
        config = ConsumerConfig(
            durable_name=self._consumer_name(topic),
            filter_subject=self._subject(topic),
            ack_wait=self._ack_seconds,
            max_deliver=MAX_DELIVERIES,
            # The default, 1,000, is for all replicas together. Each already keeps to a limit of its own.
            max_ack_pending=-1,
            inactive_threshold=EXPIRY_SECONDS,
        )
        await self._stream.add_consumer(STREAM, config)

    def _subject(self, topic: Topic) -> str:
        return f"jurybox.{self._namespace}.{topic}"

    def _consumer_name(self, topic: Topic) -> str:
        return f"{self._namespace}-{topic}"


async def _log(error: Exception) -> None:
    logger.info("NATS: %s", error)
