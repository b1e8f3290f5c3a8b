"""Drills on messages: each one twice, and some that can never be handled."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import nats
from nats.aio.msg import Msg
from nats.js.errors import NotFoundError

from drills.checks import require, wait_for
from drills.deployments import Hosted
from drills.stand_in import JUDGES, TARGET
from drills.suites import write_suite
from drills.trial import Trial
from jurybox_runtime.bus.base import Topic
from jurybox_runtime.bus.jetstream import STREAM

COPY = "Drill-Copy"
# For each doomed suite: the table whose new rows the database spoils, and how.
DOOMS = {
    "unsaveable": ("responses", "RAISE 'doomed'"),
    "undecodable": ("work", r"NEW.task = '\xff'"),
    "unsteerable": ("work", "RAISE 'doomed'"),
}


def deliver_twice(trial: Trial[Hosted]) -> None:
    with _copying(trial.deployment.nodes[0].url) as copied, trial.running():
        pass
    topics = {subject.rpartition(".")[2] for subject in copied}
    require(topics == set(Topic) - {Topic.GENERATE}, f"Only messages on {topics} were copied.")
    trial.note = f"{len(copied):,} messages copied"


def poison(trial: Trial[Hosted]) -> None:
    """Bytes that are no message go to each queue. Three other runs have work that can never be done."""
    hosted, moment = trial.deployment, trial.moment(TARGET, *JUDGES)
    url, complaint = hosted.nodes[0].url, "that is not Jurybox's"
    complaints = hosted.installation.log.count(complaint)
    suites = [write_suite(trial.folder, name, trial.scene.stand_in.url, cases=2) for name in DOOMS]
    trial.stack.enter_context(_dooming(hosted))
    with trial.running():
        doomed = [trial.start_run(suite, suite.with_name("out")) for suite in suites]
        with moment:
            garbage = asyncio.run(_send_garbage(url))
    for command in doomed:
        command.expect(3, saying="failed 5 times")
    wait_for("a line about each", lambda: hosted.installation.log.count(complaint) == complaints + len(Topic))
    require(not asyncio.run(_keeps_any(url, garbage)), "The stream keeps the messages that were dropped.")


@contextmanager
def _copying(url: str) -> Iterator[list[str]]:
    """Publishes each message again, as a new one. Yields the subjects of those that the stream took."""
    copied: list[str] = []
    listening, done = threading.Event(), threading.Event()

    async def listen() -> None:
        async with await nats.connect(url) as client:

            async def copy(message: Msg) -> None:
                if COPY not in (message.headers or {}):
                    await client.jetstream().publish(message.subject, message.data, headers={COPY: "1"})
                    copied.append(message.subject)

            await client.subscribe("jurybox.>", cb=copy)
            await client.flush()
            listening.set()
            await asyncio.to_thread(done.wait)

    with ThreadPoolExecutor(1) as thread:
        listener = thread.submit(asyncio.run, listen())
        try:
            wait_for("the copier", listening.is_set)
            yield copied
        finally:
            done.set()
        listener.result()


@contextmanager
def _dooming(hosted: Hosted) -> Iterator[None]:
    with hosted.connect() as connection:
        for suite, (table, spoil) in DOOMS.items():
            connection.execute(
                f"CREATE FUNCTION {suite}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"IF EXISTS (SELECT FROM runs WHERE project = NEW.project AND run = NEW.run "
                f"AND suite = '{suite}') THEN {spoil}; END IF; RETURN NEW; END $$;"
                f"CREATE TRIGGER {suite} BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION {suite}()"
            )
    try:
        yield
    finally:
        with hosted.connect() as connection:
            for suite in DOOMS:
                connection.execute(f"DROP FUNCTION {suite} CASCADE")
                connection.commit()


async def _send_garbage(url: str) -> list[int]:
    """Returns its places in the stream."""
    async with await nats.connect(url) as client:
        stream = client.jetstream()
        return [
            (await stream.publish(f"jurybox.server.{topic}", b"\xff not protobuf")).seq for topic in Topic
        ]


async def _keeps_any(url: str, places: list[int]) -> bool:
    async with await nats.connect(url) as client:
        for place in places:
            with suppress(NotFoundError):
                return bool(await client.jetstream().get_msg(STREAM, place))
    return False
