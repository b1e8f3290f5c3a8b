"""What the collector asks of a target."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from jurybox_proto.item_pb2 import Failure
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job

# What to commit for a response, the moment it arrives.
Keep = Callable[[Response], list[Entry]]


class SessionLostError(Exception):
    """A turn failed that the target may have acted on, so the conversation must start again."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Exchange:
    response: Response
    raw_reply: str


class Talk(Protocol):
    async def __call__(self, job: Job, case: Record) -> Response:
        """The answer to one conversation's next turn. Raises SessionLostError if it must start again."""


class Target(Protocol):
    async def respond(self, job: Job, case: Case, keep: Keep) -> Exchange:
        """A failure to answer is a response too, with its cause."""


class LiveTarget(Target, Protocol):
    def new_conversation(self) -> Talk: ...
