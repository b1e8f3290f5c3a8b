"""One judge's part in judging one response under one rubric."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from jurybox_proto.item_pb2 import Vote
from jurybox_runtime.calls.cache import Reply, cached_replies
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job


class Judge(Protocol):
    name: str
    rubric: str
    version: str

    def ballot(self, job: Job, subject: Subject) -> "Ballot": ...

    async def cast(self, job: Job, ballot: "Ballot", free: list[Entry]) -> Vote:
        """Commit a paid vote at once. Add any other to `free`, which is committed with the batch."""

    def watch(self, job: Job, served_model: str) -> None:
        """Interrupt the scoring if a vote came from another model than the one that was tested."""


@dataclass(slots=True)
class Ballot:
    judge: Judge
    subject: Subject
    epoch: str = ""
    cache_key: str = ""
    cached: Reply | None = None
    # A pair's ballot has a part for each order. Only a part's reply is stored, and not its vote.
    parts: list["Ballot"] = field(default_factory=list)
    # What stores the vote, if anything does.
    keep: Callable[["Ballot", Vote], list[Entry]] | None = None

    @property
    def costs_a_call(self) -> bool:
        return (bool(self.cache_key) and self.cached is None) or any(part.costs_a_call for part in self.parts)

    def entries(self, vote: Vote) -> list[Entry]:
        if self.keep is None:
            return []
        vote.judge = self.judge.name
        return self.keep(self, vote)


async def look_up(database: Database, project: str, ballots: Iterable[Ballot]) -> None:
    """Give the ballots their cached replies."""
    parts = [part for ballot in ballots for part in ballot.parts or [ballot]]
    if keys := [part.cache_key for part in parts if part.cache_key]:
        replies = await database.read(cached_replies, project, keys)
        for part in parts:
            part.cached = replies.get(part.cache_key)
