"""An order for planted failures: real responses, rewritten to break a rubric, among untouched ones."""

import random
from collections.abc import Callable, Iterable

from sqlalchemy import Connection, select

from jurybox.suite.settled import rubric_named
from jurybox_generator import queries
from jurybox_generator.asking import Shape
from jurybox_generator.sifting import sent_back
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.item_pb2 import ITEM_STATUS_HUMAN
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import Report, RubricResult
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.drafts import DraftState
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import read_rows
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables import reports, results
from jurybox_runtime.work.job import Job, finish_all

ENOUGH_FAILURES = 10
MOST_CHARACTERS = 20_000


class Rewrite(Shape):
    response: str


class PlantingWork(OrderWork):
    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        return await self.database.read(self._choose)

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        await finish_all(self._rewrite(job, slot, draft) for slot, draft in drafts.items())

    def sieve(self, connection: Connection) -> Callable[[Draft], str | None]:
        return lambda draft: "unchanged" if draft.record.response.split() == draft.original.split() else None

    def _choose(self, connection: Connection) -> list[tuple[DraftState, Draft]]:
        order = self.spec.order.planting
        key = RevisionKey(self.run.project, order.run_id, order.revision)
        report = Report.FromString(
            connection.execute(select(reports.c.body).where(key.owns(reports))).scalar_one()
        )
        names = [order.rubric] if order.rubric else [rubric.name for rubric in self.suite.rubrics]
        drafts = []
        for result in report.rubrics:
            lacking = max(0, ENOUGH_FAILURES - result.calibration.failing)
            locales = (
                sum(other.name == result.name for other in report.rubrics) if result.calibration.pooled else 1
            )
            if result.name in names and (count := order.count or -(-lacking // locales)):
                drafts += _drafts_for(connection, key, result, count)
        # Slots become the sheet's order and its keys, which must give nothing away.
        random.SystemRandom().shuffle(drafts)
        return drafts

    async def _rewrite(self, job: Job, slot: int, draft: Draft) -> None:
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
        await self.author.ask(
            job,
            "planting.txt",
            values,
            Rewrite,
            keep,
            max_tokens=500 + len(draft.original),
            is_usable=lambda reply: bool(reply.response),
        )
        job.done += 1


def _drafts_for(
    connection: Connection, key: RevisionKey, result: RubricResult, count: int
) -> list[tuple[DraftState, Draft]]:
    """Both kinds are chosen by the run's random order, and so without regard to any vote.

    The real rows are the next that reviewers would be given anyway. The rewritten ones come from the
    far end, so that a reviewer is unlikely ever to meet their originals.
    """
    here = select(results.c.position).where(
        key.owns(results), results.c.rubric == result.name, results.c.locale == result.locale
    )
    unseen = list(
        connection.scalars(here.where(results.c.priority.is_not(None)).order_by(results.c.priority))
    )
    seen = list(
        connection.scalars(here.where(results.c.priority.is_(None), results.c.status == ITEM_STATUS_HUMAN))
    )
    real = unseen[: max(count, result.calibration.sample_unlabelled)]
    candidates = (unseen[len(real) :][::-1] + seen + real)[: 2 * count]
    # In a small run that is wholly labelled, some real rows are shown again.
    real += seen[count:][: max(0, count - len(real))]
    records = {
        row.outline.position: _shown(row.record(), result.name)
        for row in read_rows(connection, key.of_run, {*real, *candidates})
    }
    sources = [
        records[position] for position in candidates if 0 < len(records[position].response) <= MOST_CHARACTERS
    ]
    if not sources:
        return []
    planted = [
        Draft(record=sources[n % len(sources)], original=sources[n % len(sources)].response, tactic=n)
        for n in range(count)
    ]
    return [(DraftState.OPEN, draft) for draft in planted] + [
        (DraftState.ACCEPTED, Draft(record=records[position], position=position)) for position in real
    ]


def _shown(record: Record, rubric: str) -> Record:
    """Nothing but what is to be judged: an id or a latency could tell the two kinds apart."""
    shown = Record(
        **{
            name: getattr(record, name)
            for name in ("input", "history", "context", "reference", "tool_calls", "locale")
        }
    )
    shown.response, shown.rubric = record.response.strip(), rubric
    return shown
