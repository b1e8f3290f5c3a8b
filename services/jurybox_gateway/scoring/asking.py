"""Asking a report's judges about one response."""

import asyncio
from dataclasses import dataclass

from jurybox.suite.checks import contacted_hosts
from jurybox_gateway.scoring.seated import Seated
from jurybox_proto.bus_pb2 import Span, Task
from jurybox_proto.check_pb2 import CheckOutcome
from jurybox_proto.item_pb2 import FAILURE_CAUSE_MISSING, FAILURE_CAUSE_UNAVAILABLE, Failure, Vote
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.judges.ballots import Ballot, Judge, look_up
from jurybox_runtime.judges.choosing import judge_named
from jurybox_runtime.judges.subject import Subject
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RunKey
from jurybox_runtime.telemetry.calls import CallWatch
from jurybox_runtime.turn_checks import TurnChecks
from jurybox_runtime.work.job import HaltedError, Job

# A call that outlives its caller is paid for, so it goes on until it is saved.
_in_flight: set[asyncio.Task[Vote]] = set()


@dataclass(frozen=True)
class Cast:
    rubric: str
    vote: Vote
    model_changed: bool


class Bench:
    """The checks and judges of one report, built once."""

    def __init__(self, database: Database, callers: Callers, seated: Seated) -> None:
        self.seated = seated
        self._database = database
        self._callers = callers
        # Not the run, whose cost is that of its own cases.
        self._payer = RunKey(seated.key.project, f"score:{seated.spec.suite.name}")
        self._budget = callers.budget(self._payer, Suite())
        self._task = Task(score=Span(end=1), plan=seated.plan)
        self._checks: TurnChecks | None = None
        self._judges: dict[tuple[str, str], Judge] = {}

    async def check(self, record: Record) -> list[CheckOutcome]:
        checks = self.seated.spec.suite.checks
        hosts = [host for check in checks for host in contacted_hosts(check)]
        for host in hosts:  # a command may have made the report, with other rights than this server's
            self._callers.access.permit_host(host)
        if self._checks is None or hosts:  # a check of links remembers every answer, which suits only a run
            self._checks = TurnChecks(checks, lambda: self._callers.http.session())
        return await self._checks.run(record)

    async def ask(
        self, record: Record, panels: list[tuple[Rubric, str]], seconds: float, watch: CallWatch | None
    ) -> list[Cast]:
        """`panels` has each rubric once for each of its judges."""
        subject = Subject(0, record, Case())
        # Each vote is a job of its own, so that one provider's refusal halts no other.
        jobs = [Job("", self._payer.at(0), self._task, {}) for _ in panels]
        ballots = [self._judge(*each).ballot(job, subject) for each, job in zip(panels, jobs, strict=True)]
        await look_up(self._database, self._payer.project, ballots)
        tasks = [asyncio.create_task(self._cast(*each, watch)) for each in zip(jobs, ballots, strict=True)]
        for task in tasks:
            _in_flight.add(task)
            task.add_done_callback(_in_flight.discard)
        try:
            await asyncio.wait(tasks, timeout=seconds)
        finally:
            for job in jobs:
                job.halt()
        late = Failure(cause=FAILURE_CAUSE_UNAVAILABLE, message=f"The judge gave no vote in {seconds:g} s.")
        casts = []
        for task, job, ballot in zip(tasks, jobs, ballots, strict=True):
            vote = task.result() if task.done() else Vote(failure=late)
            vote.judge = ballot.judge.name
            casts.append(Cast(ballot.judge.rubric, vote, bool(job.outcome.changed_models)))
        return casts

    async def _cast(self, job: Job, ballot: Ballot, watch: CallWatch | None) -> Vote:
        job.calls = watch
        free: list[Entry] = []
        try:
            vote = await ballot.judge.cast(job, ballot, free)
        except HaltedError:
            return Vote(failure=Failure(cause=FAILURE_CAUSE_MISSING, message=job.outcome.ending.reason))
        if free:
            await self._callers.journal.save(free)
        return vote

    def _judge(self, rubric: Rubric, name: str) -> Judge:
        if (rubric.name, name) not in self._judges:
            suite = self.seated.spec.suite
            judge = judge_named(name, rubric, suite, self._callers, self._payer, self._budget)
            self._judges[rubric.name, name] = judge
        return self._judges[rubric.name, name]
