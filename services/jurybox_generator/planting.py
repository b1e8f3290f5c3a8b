"""An order for planted failures: real responses, rewritten to break a rubric, among untouched ones."""

from collections.abc import Callable, Iterable
from functools import partial

from sqlalchemy import Connection

from jurybox.suite.settled import PAIRWISE, rubric_named
from jurybox_core.planting import failures_lacking
from jurybox_generator import queries
from jurybox_generator.asking import Shape
from jurybox_generator.planted_sheet import sheet_drafts
from jurybox_generator.sifting import sent_back
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.report_pb2 import RubricResult
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.drafts import DraftState, read_drafts
from jurybox_runtime.store.journal import Entry, write_entries
from jurybox_runtime.store.pinned import written_report
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.work.job import Job, finish_all


class Rewrite(Shape):
    response: str


class PlantingWork(OrderWork):
    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        order = self.spec.order.planting
        key = RevisionKey(self.run.project, order.run_id, order.revision)
        counts = await self.database.read(self._counts, key)
        drafts = await self.database.read(sheet_drafts, key, counts)
        wanted, room = sum(count for _, count in counts), sum(state == DraftState.OPEN for state, _ in drafts)
        if room < wanted:
            await self.note(
                generation,
                f"The run has room for only {room:,} of {wanted:,} planted failures, since each takes a case "
                "of its own and a real one beside it. Run more cases to plant more.",
            )
        return drafts

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        await finish_all(
            self.probation.attempt(job, partial(self._rewrite, job, slot, draft))
            for slot, draft in drafts.items()
        )

    def sieve(self, connection: Connection, written: list[Draft]) -> Callable[[Draft], str | None]:
        return lambda draft: "unchanged" if draft.record.response.split() == draft.original.split() else None

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        accepted, copies = read_drafts(connection, self.run, DraftState.ACCEPTED), []
        for slot, draft in read_drafts(connection, self.run, DraftState.AWAITS_COPY).items():
            if rewrite := accepted.get(draft.copy_of):
                draft.record.response = rewrite.record.response
                copies.append(queries.draft_entry(self.run, slot, DraftState.ACCEPTED, draft))
        write_entries(connection, copies)

    def _counts(self, connection: Connection, key: RevisionKey) -> list[tuple[RubricResult, int]]:
        """How many to plant for each rubric and locale that is to have any."""
        order = self.spec.order.planting
        report = written_report(connection, key)
        names = [order.rubric] if order.rubric else [rubric.name for rubric in self.suite.rubrics]
        counts = []
        for result in report.rubrics:
            lacking = failures_lacking(result.calibration.failing)
            locales = (
                sum(other.name == result.name for other in report.rubrics) if result.calibration.pooled else 1
            )
            if (
                result.name in names
                and result.mode != PAIRWISE
                and (count := order.count or -(-lacking // locales))
            ):
                counts.append((result, count))
        return counts

    async def _rewrite(self, job: Job, slot: int, draft: Draft) -> str | None:
        """Returns why nothing was written, if so."""

        def keep(answer: Answer[Rewrite]) -> list[Entry]:
            if answer.value is None:
                return [sent_back(self.run, slot, draft, answer.failure.message if answer.failure else "")]
            draft.record.response = answer.value.response
            return [queries.draft_entry(self.run, slot, DraftState.WRITTEN, draft)]

        rubric = rubric_named(self.suite, draft.record.rubric)
        values = {
            "rubric": rubric,
            "record": draft.record,
            "original": draft.original,
            "turn": draft.tactic + len(draft.reasons),
        }
        answer = await self.author.ask(
            job,
            "planting.txt",
            values,
            Rewrite,
            keep,
            max_tokens=500 + len(draft.original),
            fault_in=lambda reply: None if reply.response else "The rewrite is empty.",
        )
        job.done += 1
        return answer.failure.message if answer.failure else None
