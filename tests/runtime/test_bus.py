"""One contract for both buses."""

import asyncio

from nats import connect

from jurybox_proto.bus_pb2 import Ready
from jurybox_runtime.bus import jetstream
from jurybox_runtime.bus.base import MAX_DELIVERIES, Topic
from tests.support.waiting import PATIENCE_SECONDS


class Inbox:
    def __init__(self, handle=None):
        self.messages = asyncio.Queue()
        self._handle = handle

    async def __call__(self, message):
        self.messages.put_nowait(message)
        return await self._handle(message) if self._handle else True

    async def take(self, count=1):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return [await self.messages.get() for _ in range(count)]


async def test_a_message_waits_for_a_subscriber_of_its_topic_and_keeps_its_trace(bus):
    message, inbox = Ready(work_id="1", trace_context={"traceparent": "00-a-b-01"}), Inbox()
    await bus.publish(Topic.COLLECT, Ready(work_id="other"))
    await bus.publish(Topic.JUDGE, message)
    subscription = await bus.subscribe(Topic.JUDGE, inbox, limit=4)
    assert await inbox.take() == [message]
    await subscription.close()
    assert inbox.messages.empty()


async def test_subscribers_share_a_topic_and_each_keeps_to_its_limit(bus):
    release = asyncio.Event()
    inboxes = [Inbox(lambda _: release.wait()) for _ in range(2)]
    subscriptions = [await bus.subscribe(Topic.JUDGE, inbox, limit=2) for inbox in inboxes]
    for number in range(4):
        await bus.publish(Topic.JUDGE, Ready(work_id=str(number)))
    assert sorted([message.work_id for inbox in inboxes for message in await inbox.take(2)]) == list("0123")
    release.set()
    await asyncio.gather(*(each.close() for each in subscriptions))


async def test_a_subscription_closes_at_whatever_moment_a_message_arrives(bus):
    for _ in range(200):
        await bus.publish(Topic.JUDGE, Ready(work_id="1"))
    for turns in range(30):
        inbox = Inbox()
        subscription = await bus.subscribe(Topic.JUDGE, inbox, limit=1000)
        await bus.publish(Topic.JUDGE, Ready(work_id="1"))
        await inbox.take()
        for _ in range(turns):
            await asyncio.sleep(0)
        closing = asyncio.create_task(subscription.close())
        assert (await asyncio.wait([closing], timeout=10))[0], turns


async def test_a_message_that_is_not_dealt_with_comes_again(bus):
    answers = iter([lambda: 1 / 0, lambda: False, lambda: True])

    async def handle(_):
        return next(answers)()

    inbox = Inbox(handle)
    subscription = await bus.subscribe(Topic.JUDGE, inbox, limit=1)
    await bus.publish(Topic.JUDGE, Ready(work_id="1"))
    assert [message.work_id for message in await inbox.take(3)] == ["1"] * 3
    assert bus.redeliveries[Topic.JUDGE] == 2
    await subscription.close()


async def test_work_that_outlasts_the_ack_wait_is_kept_alive(bus):
    inbox = Inbox(lambda _: asyncio.sleep(2.5, True))
    subscriptions = [await bus.subscribe(Topic.JUDGE, inbox, limit=2) for _ in range(2)]
    await bus.publish(Topic.JUDGE, Ready(work_id="1"))
    await asyncio.sleep(2)
    await asyncio.gather(*(each.close() for each in subscriptions))
    assert inbox.messages.qsize() == 1


async def test_one_message_after_idle_fetches_is_handled_without_waiting_for_a_timeout(bus, monkeypatch):
    monkeypatch.setattr(jetstream, "FETCH_SECONDS", 0.1)
    inbox = Inbox()
    subscription = await bus.subscribe(Topic.JUDGE, inbox, limit=12)
    await asyncio.sleep(0.35)
    # From here a fetch that sat on the message would never give it up.
    monkeypatch.setattr(jetstream, "FETCH_SECONDS", 3000)
    await asyncio.sleep(0.3)
    await bus.publish(Topic.JUDGE, Ready(work_id="1"))
    assert (await inbox.take())[0].work_id == "1"
    await subscription.close()


async def test_a_subscriber_that_has_closed_takes_no_message_with_it(nats):
    bus, inbox = await jetstream.JetStreamBus.connect(nats.url, "test", ack_seconds=3000), Inbox()
    leaving = await bus.subscribe(Topic.JUDGE, inbox, limit=1)
    await asyncio.sleep(0.1)
    await leaving.close()
    await bus.publish(Topic.JUDGE, Ready(work_id="1"))
    staying = await bus.subscribe(Topic.JUDGE, inbox, limit=1)
    assert await inbox.take()
    await staying.close()
    await bus.close()


async def test_a_consumer_follows_a_new_lease_and_the_stream_keeps_no_spent_message(nats, monkeypatch):
    monkeypatch.setattr(jetstream, "REDELIVERY_SECONDS", 0.01)
    for seconds in 30, 70:
        bus = await jetstream.JetStreamBus.connect(nats.url, "test", seconds)
        inbox = Inbox(lambda _: asyncio.sleep(0, False))
        subscription = await bus.subscribe(Topic.JUDGE, inbox, limit=1)
        await bus.publish(Topic.JUDGE, Ready(work_id="1"))
        await inbox.take(MAX_DELIVERIES)
        await subscription.close()
        await bus.close()
    async with await connect(nats.url) as client, asyncio.timeout(PATIENCE_SECONDS):
        stream = client.jetstream()
        assert (await stream.consumer_info(jetstream.STREAM, "test-judge")).config.ack_wait == 70
        while (await stream.stream_info(jetstream.STREAM)).state.messages:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
