"""Casting the votes that one batch still lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from jurybox_core.jury import votes_to_ask
from jurybox_judge_runner.queries import Given, votes_cast
from jurybox_judge_runner.vote_rows import vote_entries
from jurybox_runtime.judges.ballots import Ballot, Judge, look_up
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry, Journal
from jurybox_runtime.work.job import Job, finish_all


@dataclass(frozen=True, slots=True)
class Hearing:
    """One response under one rubric, and who is to judge it."""

    subject: Subject
    rubric: str
    judges: Sequence[str]


class Sitting:
    def __init__(self, job: Job, database: Database, journal: Journal, size: int) -> None:
        """`size` is what the job's progress counts up to."""
        self._job = job
        self._database = database
        self._journal = journal
        self._size = size
        self._keep = partial(vote_entries, job.key)
        self._free: list[Entry] = []
        self._due = self._cast = 0

    async def hear(
        self, hearings: list[Hearing], judges: Mapping[str, Mapping[str, Judge]], *, lean: bool
    ) -> None:
        """`judges` is by rubric, and then by name."""
        slots = {each.subject.slot for each in hearings if not each.subject.probe}
        cast = await self._database.read(votes_cast, self._job.key, slots)
        panels = [
            self._open(each, judges[each.rubric], cast.get((each.subject.slot, each.rubric), {}))
            for each in hearings
        ]
        ballots = [ballot for _, its_ballots in panels for ballot in its_ballots]
        self._due = len(ballots)
        await look_up(self._database, self._job.key.project, ballots)
        try:
            if lean:
                await finish_all(self._cast_until_decided(*panel) for panel in panels)
            else:
                await self._cast_all(ballots, [])
        finally:
            if self._free:
                await self._journal.save(self._free)

    def _open(
        self, hearing: Hearing, judges: Mapping[str, Judge], given: Given
    ) -> tuple[list[str | None], list[Ballot]]:
        """The labels that are in, and a ballot for each that is not."""
        for name, (_, served_model) in given.items():  # stored before a crash, perhaps, and never looked at
            judges[name].watch(self._job, served_model)
        absent = (judges[name] for name in hearing.judges if name not in given)
        ballots = [judge.ballot(self._job, hearing.subject) for judge in absent]
        for ballot in ballots:
            ballot.keep = self._keep
        return [given[name][0] for name in hearing.judges if name in given], ballots

    async def _cast_until_decided(self, labels: list[str | None], ballots: list[Ballot]) -> None:
        panel_size, waiting = len(labels) + len(ballots), sorted(ballots, key=lambda each: each.costs_a_call)
        while count := votes_to_ask(labels, panel_size):
            await self._cast_all(waiting[:count], labels)
            del waiting[:count]

    async def _cast_all(self, ballots: list[Ballot], labels: list[str | None]) -> None:
        """A vote that needs no call waits for nothing, so it needs no task of its own."""
        paid = []
        for ballot in ballots:
            if ballot.costs_a_call:
                paid.append(ballot)
            else:
                await self._cast_one(ballot, labels)
        await finish_all(self._cast_one(ballot, labels) for ballot in paid)

    async def _cast_one(self, ballot: Ballot, labels: list[str | None]) -> None:
        vote = await ballot.judge.cast(self._job, ballot, self._free)
        labels.append(vote.label or None)
        self._cast += 1
        self._job.done = self._size * self._cast // self._due
