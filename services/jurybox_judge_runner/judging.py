"""Who is to judge what, at each of a revision's stages."""

from collections import Counter, defaultdict

from jurybox.suite.settled import gate_locale, scale_of
from jurybox_core.probes import ProbeKind
from jurybox_judge_runner import queries
from jurybox_judge_runner.sitting import Hearing, Sitting
from jurybox_judge_runner.tampering import tampered
from jurybox_judge_runner.vote_rows import PREVIEW
from jurybox_proto.stored_pb2 import Case
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.judges.ballots import Judge
from jurybox_runtime.judges.choosing import judge_named
from jurybox_runtime.judges.free_judges import RecordedJudge
from jurybox_runtime.judges.subject import Subject, Tampering
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.labelled import outside_items, outside_items_at
from jurybox_runtime.store.pinned import read_plan
from jurybox_runtime.store.rows import Revision, read_rows
from jurybox_runtime.work.job import Job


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
        self._carried = frozenset(name for name, judge in judges.items() if judge.heuristic)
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
            Hearing(subject, rubric, judges or list(self._judges[rubric]))
            for subject, rubric, judges in items
        ]
        await self._hear(job, hearings, span.end - span.start)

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
                hearings.append(Hearing(Subject(each.slot, record, Case(), probe), each.rubric, judges))
        await self._hear(job, hearings, span.end - span.start)

    async def preview(self, job: Job) -> None:
        """The votes are cached, so the next revision does not pay for them again."""
        job.task.plan.CopyFrom(await self._database.read(read_plan, self._key))
        job.key = self._key.of_run.at(PREVIEW)
        hearings = [
            Hearing(Subject(0, record, Case()), record.rubric, list(self._judges[record.rubric]))
            for record in job.task.preview.records
        ]
        await self._hear(job, hearings, len(hearings))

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
                    hearings.append(Hearing(subject, rubric.name, judges))
        await self._carry_votes(hearings)
        await self._hear(job, hearings, len(slots), lean=lean)

    async def _carry_votes(self, hearings: list[Hearing]) -> None:
        slots = defaultdict(list)
        for hearing in hearings:
            if judges := self._carried.intersection(hearing.judges):
                slots[hearing.rubric, judges].append(hearing.subject.slot)
        if slots:
            await self._database.write(queries.carry_votes, self._key, slots)

    async def _hear(self, job: Job, hearings: list[Hearing], size: int, *, lean: bool = False) -> None:
        sitting = Sitting(job, self._database, self._callers.journal, size)
        await sitting.hear(hearings, self._judges, lean=lean)

    def _judge(self, name: str, rubric: Rubric) -> Judge:
        if self._spec.audit:
            return RecordedJudge(name, rubric)
        return judge_named(name, rubric, self._spec.suite, self._callers, self._key.of_run, self._budget)
