"""Getting one revision's votes, a batch at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from jurybox.suite.settled import gate_locale, scale_of
from jurybox_core.jury import votes_to_ask
from jurybox_core.probes import ProbeKind
from jurybox_judge_runner import queries
from jurybox_judge_runner.tampering import tampered
from jurybox_judge_runner.vote_rows import PREVIEW, vote_entries
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.judges.ballots import Ballot, Judge, look_up
from jurybox_runtime.judges.choosing import judge_named
from jurybox_runtime.judges.free_judges import RecordedJudge
from jurybox_runtime.judges.subject import Subject, Tampering
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.labelled import outside_items, outside_items_at
from jurybox_runtime.store.pinned import read_plan
from jurybox_runtime.store.rows import Revision, read_rows
from jurybox_runtime.work.job import Job, finish_all


@dataclass(frozen=True, slots=True)
class _Hearing:
    """One response under one rubric, and who is to judge it."""

    subject: Subject
    rubric: str
    judges: Sequence[str]


class Judging:
    def __init__(self, database: Database, callers: Callers, revision: Revision) -> None:
        self._database = database
        self._callers = callers
        self._key = revision.key
        self._spec = revision.spec
        self._budget = callers.budget(revision.key.of_run, revision.spec.suite)
        # A revision that only takes in later labels has the same responses and judges as the one before.
        # A model's votes then come from the cache, and a heuristic's from that revision.
        judges = {} if revision.submitted else revision.spec.suite.judges
        self._carried = [name for name, judge in judges.items() if judge.heuristic]
        self._rubrics = {rubric.name: rubric for rubric in revision.spec.suite.rubrics}
        self._judges = {
            rubric.name: {name: self._judge(name, rubric) for name in rubric.judges}
            for rubric in revision.spec.suite.rubrics
        }

    async def calibrate(self, job: Job) -> None:
        plan, span = job.task.plan, job.task.calibrate
        if plan.retests:
            await self._database.write(
                queries.drop_votes_outside, self._key, [epoch.id for epoch in plan.epochs.values()]
            )
        if span.start == 0:
            await self._database.write(queries.drop_votes_on_unmarked, self._key)
        numbers, stopped = range(span.start, span.end), set(plan.stopped_slots)
        outside = await outside_items(self._database, self._key, self._spec.knowledge, numbers)
        items = await self._database.read(
            queries.calibration_items, self._key, numbers, outside, self._rubrics, stopped
        )
        hearings = [
            _Hearing(subject, rubric, judges or list(self._judges[rubric]))
            for subject, rubric, judges in items
        ]
        await self._hear(job, hearings, span.end - span.start, lean=False)

    async def probe(self, job: Job) -> None:
        """The plan lists an item once for each way in which it is to be used."""
        span, planned = job.task.probe_judges, job.task.plan.probes
        uses = Counter((each.slot, each.rubric) for each in planned[: span.start])
        slots = {each.slot for each in planned[span.start : span.end]}
        outside = await outside_items_at(self._database, self._key, self._spec.knowledge, slots)
        items = await self._database.read(queries.subjects_at, self._key, slots, outside)
        taken = await self._database.read(queries.probes_taken, self._key, slots)
        hearings = []
        for each in planned[span.start : span.end]:
            scale, use = scale_of(self._rubrics[each.rubric]), uses[each.slot, each.rubric]
            uses[each.slot, each.rubric] += 1
            for kind in ProbeKind:
                probe = Tampering(kind, use)
                record = tampered(items[each.slot].record, scale, each.truth, probe)
                judges = [
                    name for name in each.judges if (each.slot, each.rubric, name, kind, use) not in taken
                ]
                hearings.append(_Hearing(Subject(each.slot, record, Case(), probe), each.rubric, judges))
        await self._hear(job, hearings, span.end - span.start, lean=False)

    async def preview(self, job: Job) -> None:
        """The votes are cached, so the next revision does not pay for them again."""
        job.task.plan.CopyFrom(await self._database.read(read_plan, self._key))
        job.key = self._key.of_run.at(PREVIEW)
        hearings = [
            _Hearing(Subject(0, record, Case()), record.rubric, list(self._judges[record.rubric]))
            for record in job.task.preview.records
        ]
        await self._hear(job, hearings, len(hearings), lean=False)

    async def score(self, job: Job) -> None:
        suite, span, lean = self._spec.suite, job.task.score, self._spec.lean
        asked = {
            (seating.rubric, seating.locale): list(seating.panel if lean else seating.eligible)
            for seating in job.task.plan.seatings
        }
        hearings, slots = [], range(span.start, span.end)
        for row in await self._database.read(read_rows, self._key.of_run, slots):
            subject = Subject(row.outline.position, row.record(), row.case)
            for rubric in suite.rubrics:
                judges = asked.get((rubric.name, gate_locale(suite, row.outline.locale)))
                if judges and row.outline.open_to(rubric):
                    hearings.append(_Hearing(subject, rubric.name, judges))
        before, earlier = self._key.of_run.at(self._key.revision - 1), None
        if self._carried:
            earlier = await self._database.read(queries.votes_of, before, slots, self._carried)
        await self._hear(job, hearings, len(slots), lean=lean, earlier=earlier)

    async def _hear(
        self,
        job: Job,
        hearings: list[_Hearing],
        size: int,
        *,
        lean: bool,
        earlier: Mapping[tuple[int, str, str], bytes] | None = None,
    ) -> None:
        cast = await self._database.read(
            queries.votes_cast, job.key, {each.subject.slot for each in hearings if not each.subject.probe}
        )
        open_hearings = []
        for hearing in hearings:
            given, judges = cast.get((hearing.subject.slot, hearing.rubric), {}), self._judges[hearing.rubric]
            ballots = [
                judges[name].ballot(job, hearing.subject) for name in hearing.judges if name not in given
            ]
            for name, (
                _,
                served_model,
            ) in given.items():  # stored before a crash, perhaps, and never looked at
                judges[name].watch(job, served_model)
            open_hearings.append(([given[name][0] for name in hearing.judges if name in given], ballots))
        everyone = [ballot for _, ballots in open_hearings for ballot in ballots]
        keep = partial(vote_entries, job.key)
        for ballot in everyone:
            ballot.keep = keep
        await look_up(self._database, self._key.project, everyone)
        free: list[Entry] = []
        finished = 0

        async def cast_one(ballot: Ballot, votes: list[str | None]) -> None:
            nonlocal finished
            judge = ballot.judge
            if body := earlier and earlier.get((ballot.subject.slot, judge.rubric, judge.name)):
                free.extend(ballot.entries(vote := Vote.FromString(body)))
            else:
                vote = await judge.cast(job, ballot, free)
            votes.append(vote.label or None)
            finished += 1
            job.done = size * finished // len(everyone)

        async def cast_until_decided(votes: list[str | None], ballots: list[Ballot]) -> None:
            panel_size, waiting = (
                len(votes) + len(ballots),
                sorted(ballots, key=lambda each: each.costs_a_call),
            )
            while count := votes_to_ask(votes, panel_size):
                asking, waiting = waiting[:count], waiting[count:]
                await finish_all(cast_one(ballot, votes) for ballot in asking)

        try:
            if lean:
                await finish_all(cast_until_decided(*hearing) for hearing in open_hearings)
            else:
                await finish_all(cast_one(ballot, []) for ballot in everyone)
        finally:
            if free:
                await self._callers.journal.save(free)

    def _judge(self, name: str, rubric: Rubric) -> Judge:
        if self._spec.audit:
            return RecordedJudge(name, rubric)
        return judge_named(name, rubric, self._spec.suite, self._callers, self._key.of_run, self._budget)
