"""Having the judge vote under some instructions, exactly as a run would and with the same cache."""

from collections.abc import Sequence

from jurybox.suite.settled import rubric_named
from jurybox_generator.tuning.examples import Example
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE, Vote
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.calls.budget import Budget
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.judges.ballots import Ballot, look_up
from jurybox_runtime.judges.choosing import judge_named
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.labelled import outside_items_at
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.work.job import Job, finish_all


class Trying:
    def __init__(self, database: Database, callers: Callers, revision: Revision, budget: Budget) -> None:
        self._database = database
        self._callers = callers
        self._key = revision.key
        self._spec = revision.spec
        self._budget = budget

    async def subjects(self, examples: Sequence[Example]) -> list[Subject]:
        slots = [each.slot for each in examples]
        records = await outside_items_at(self._database, self._key, self._spec.knowledge, slots)
        return [Subject(slot, records[slot], Case()) for slot in slots]

    async def votes(self, job: Job, instructions: str, subjects: Sequence[Subject]) -> list[Vote]:
        """An outage pauses the order, so that it is never taken for a prompt's mistakes."""
        order, suite = self._spec.order.tuning, Suite()
        suite.CopyFrom(self._spec.suite)
        suite.judges[order.judge].instructions = instructions
        rubric = rubric_named(suite, order.rubric)
        judge = judge_named(order.judge, rubric, suite, self._callers, self._key.of_run, self._budget)
        ballots, votes = [judge.ballot(job, each) for each in subjects], [Vote() for _ in subjects]
        await look_up(self._database, self._key.project, ballots)
        free: list[Entry] = []

        async def cast(ballot: Ballot, vote: Vote) -> None:
            vote.CopyFrom(await judge.cast(job, ballot, free))
            if vote.failure.cause == FAILURE_CAUSE_UNAVAILABLE:
                job.pause(f"The judge {order.judge} kept failing: {vote.failure.message}")

        await finish_all(map(cast, ballots, votes))
        if free:
            await self._callers.journal.save(free)
        return votes
