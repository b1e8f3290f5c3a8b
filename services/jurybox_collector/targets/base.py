"""What the collector asks of a target."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from jurybox_proto.stored_pb2 import Case, Response
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job

# What to commit for a response, the moment it arrives.
Keep = Callable[[Response], list[Entry]]


@dataclass(frozen=True, slots=True)
class Exchange:
    response: Response
    raw_reply: str


class Target(Protocol):
    async def respond(self, job: Job, case: Case, keep: Keep) -> Exchange:
        """A failure to answer is a response too, with its cause."""
