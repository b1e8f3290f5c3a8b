"""One judge's part in judging one response under one rubric."""

from dataclasses import dataclass, field
from typing import Protocol

from jurybox_judge_runner.queries import add_previews, add_probes, add_votes
from jurybox_judge_runner.subject import Subject
from jurybox_proto.item_pb2 import Vote
from jurybox_runtime.calls.cache import Reply
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.work.job import Job

# In place of a revision, for votes that are asked ahead of the next one.
PREVIEW = 0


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
    is_part: bool = False

    @property
    def costs_a_call(self) -> bool:
        return (bool(self.cache_key) and self.cached is None) or any(part.costs_a_call for part in self.parts)

    def entries(self, key: RevisionKey, vote: Vote) -> list[Entry]:
        if self.is_part:
            return []
        vote.judge = self.judge.name
        cast: dict[str, object] = {
            "project": key.project,
            "run": key.run,
            "rubric": self.judge.rubric,
            "judge": self.judge.name,
            "label": vote.label or None,
        }
        if key.revision == PREVIEW:
            return [(add_previews, {**cast, "item": self.subject.record.item})]
        cast |= {
            "revision": key.revision,
            "slot": self.subject.slot,
            "epoch": self.epoch,
            "cause": vote.failure.cause or None,
            "served_model": vote.served_model,
            "body": vote.SerializeToString(),
        }
        if probe := self.subject.probe:
            return [(add_probes, {**cast, "kind": str(probe.kind), "use": probe.use})]
        ab, ba = (each.label for each in vote.orders) if vote.label and vote.orders else (None, None)
        cast |= {
            "version": self.judge.version,
            "adaptations": "\n".join(vote.adaptations),
            "ab": ab,
            "ba": ba,
        }
        return [(add_votes, cast)]
