"""An order for cases: background, personas, the plan, then several cases a call."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Connection

from jurybox.batches import in_pages
from jurybox.language import language_name
from jurybox.suite.case_plan import case_plan
from jurybox.suite.generator_mistakes import DEFAULT_CASES_PER_CALL
from jurybox_generator import golden, queries
from jurybox_generator.grounding import web_sources
from jurybox_generator.handbook import Handbook
from jurybox_generator.held import CaseSieve, HeldQuestions
from jurybox_generator.personas import write_personas
from jurybox_generator.sifting import sent_back
from jurybox_generator.work import OrderWork
from jurybox_generator.written_cases import Cases, Scenarios, fault_in_case, numbering_fault, record_of
from jurybox_proto import golden_pb2
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.drafts import DraftState, read_drafts, read_generation
from jurybox_runtime.store.golden import GoldenSet
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.knowledge import read_passages
from jurybox_runtime.work.job import Job, finish_all

TOKENS_PER_CASE = 500


class CaseWork(OrderWork):
    prompt = "cases.txt"
    _background: dict[str, Any] | None = None

    @property
    def _golden(self) -> GoldenSet:
        return GoldenSet(self.run.project, self.suite.name)

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        if self.suite.generator.HasField("search") and not generation.sources:
            generation.sources.extend(await web_sources(job, self.callers, self.suite))
            generation.notes[:] = [] if generation.sources else ["The web search found nothing."]
            await self.save(generation)
        if not generation.personas and self.spec.order.cases.count:
            generation.personas.extend(
                await self.database.read(self._golden.personas_to_write_for, self.suite)
            )
            await self.save(generation)
        if generation.new_personas or not generation.personas:
            existing = await self.database.read(self._persona_names)
            await write_personas(
                self, job, generation, existing, await self.database.read(self._read_background)
            )
        return await self.database.read(self._planned_drafts, generation)

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        self._background = self._background or await self.database.read(self._read_background)
        size = self.suite.generator.cases_per_call or DEFAULT_CASES_PER_CALL
        in_locales = [list(group) for _, group in groupby(drafts.items(), lambda entry: entry[1].plan.locale)]
        calls = (some for group in in_locales for some in in_pages(group, size))
        await finish_all(
            self.probation.attempt(job, partial(self._write_some, job, self._background, some))
            for some in calls
        )

    def sieve(self, connection: Connection, written: list[Draft]) -> Callable[[Draft], str | None]:
        if not written:
            return super().sieve(connection, written)
        accepted = (draft.record for draft in read_drafts(connection, self.run, DraftState.ACCEPTED).values())
        held = chain(self._held(connection), accepted)
        return CaseSieve(held, written, self._handbook(connection)).objection

    def deliver(self, connection: Connection, generation: Generation, written: list[Draft]) -> None:
        approval = (
            golden_pb2.APPROVAL_APPROVED if self.spec.order.cases.approve else golden_pb2.APPROVAL_PENDING
        )
        entries = [
            GoldenEntry(persona=persona, approval=approval)
            for persona in generation.personas
            if generation.new_personas
        ]
        entries += (GoldenEntry(record=draft.record, approval=approval) for draft in written)
        change = golden.change(connection, self._golden, self.run.run, entries, only_new=True)
        generation.version = change.version
        if change.unchanged:
            generation.notes.append(
                f"Entries that the golden set gained meanwhile stay as they were ({change.unchanged:,})."
            )

    def _held(self, connection: Connection) -> Iterator[Record]:
        """Rejected cases are among those not to repeat, so that a rejection lasts."""
        stored = set()
        for entry in self._golden.entries(connection, golden_pb2.ENTRY_KIND_CASE):
            stored.add((entry.record.id, entry.record.input))
            yield entry.record
        yield from (
            case
            for case in queries.uploaded_cases(connection, self.run)
            if (case.id, case.input) not in stored
        )

    def _persona_names(self, connection: Connection) -> list[str]:
        stored = (entry.persona for entry in self._golden.entries(connection, golden_pb2.ENTRY_KIND_PERSONA))
        return [persona.name for persona in (*self.suite.personas, *stored)]

    def _handbook(self, connection: Connection) -> Handbook:
        return Handbook(read_passages(connection, self.run.project, self.spec.knowledge))

    def _planned_drafts(
        self, connection: Connection, generation: Generation
    ) -> list[tuple[DraftState, Draft]]:
        names = [persona.name for persona in generation.personas]
        planned = case_plan(
            self.suite, self.spec.order.cases.count, names, has_knowledge=bool(self.spec.knowledge)
        )
        stored = self._golden.cases(connection, golden_pb2.APPROVAL_APPROVED, golden_pb2.APPROVAL_PENDING)
        locales = [plan.locale for plan in planned if plan.scope == "in_kb"]
        sources = iter(self._handbook(connection).sources(locales, (case for case, _ in stored)))
        drafts = [
            Draft(plan=plan, source=next(sources) if plan.scope == "in_kb" else None) for plan in planned
        ]
        held = HeldQuestions(self._held(connection))
        for draft in drafts:
            held.show_to(draft)
        return [(DraftState.OPEN, draft) for draft in drafts]

    def _read_background(self, connection: Connection) -> dict[str, Any]:
        generation = read_generation(connection, self.run)
        return {
            "application": self.suite.application,
            "topics": self._handbook(connection).topics(),
            "sources": generation.sources,
            "personas": {persona.name: persona for persona in generation.personas},
        }

    async def _write_some(
        self, job: Job, background: dict[str, Any], drafts: list[tuple[int, Draft]]
    ) -> str | None:
        """Returns why nothing was written, if so."""
        faults, scenarios = [], self.spec.order.cases.scenarios

        def keep(answer: Answer[Cases]) -> list[Entry]:
            written = {case.number: case for case in answer.value.cases} if answer.value else {}
            entries = []
            for number, (slot, draft) in enumerate(drafts, 1):
                fault = (
                    answer.failure.message if answer.failure else fault_in_case(written.get(number), draft)
                )
                if fault is None:
                    persona = background["personas"][draft.plan.persona]
                    draft.record.CopyFrom(
                        record_of(written[number], draft, persona, has_knowledge=bool(self.spec.knowledge))
                    )
                    entries.append(queries.draft_entry(self.run, slot, DraftState.WRITTEN, draft))
                else:
                    faults.append(fault)
                    entries.append(sent_back(self.run, slot, draft, fault))
            return entries

        values = background | {
            "drafts": [draft for _, draft in drafts],
            "scenarios": scenarios,
            "language": language_name(drafts[0][1].plan.locale),
        }
        await self.author.ask(
            job,
            self.prompt,
            values,
            Scenarios if scenarios else Cases,
            keep,
            max_tokens=500 + TOKENS_PER_CASE * len(drafts),
            fault_in=lambda reply: numbering_fault(reply, len(drafts)),
        )
        job.done += len(drafts)
        return faults[0] if len(faults) == len(drafts) else None
