"""An order for cases: background, personas, the plan, then several cases a call."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, groupby
from typing import Any

from sqlalchemy import Connection

from jurybox.language import language_name, wrong_language
from jurybox.selection import DIMENSIONS
from jurybox.suite.case_plan import case_plan
from jurybox.suite.generator_mistakes import DEFAULT_CASES_PER_CALL, DEFAULT_PERSONAS
from jurybox_core.digest import digest
from jurybox_core.duplicates import NearDuplicates
from jurybox_core.planning import spread
from jurybox_generator import golden, queries
from jurybox_generator.asking import Shape
from jurybox_generator.grounding import web_sources
from jurybox_generator.sifting import sent_back
from jurybox_generator.work import OrderWork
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

MOST_TOPICS = 60
TOKENS_PER_CASE = 500
TOKENS_PER_PERSONA = 200
NOT_COVERED = "The knowledge base does not cover this. A good response says so, and invents nothing."


class WrittenPersona(Shape):
    name: str
    background: str
    style: str


class Personas(Shape):
    personas: list[WrittenPersona]


class WrittenCase(Shape):
    number: int
    input: str
    expected: list[str]


class Cases(Shape):
    cases: list[WrittenCase]


class CaseWork(OrderWork):
    _background: dict[str, Any] | None = None

    @property
    def _golden(self) -> GoldenSet:
        return GoldenSet(self.run.project, self.suite.name)

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        if self.suite.generator.HasField("search") and not generation.sources:
            generation.sources.extend(await web_sources(job, self.callers, self.suite))
            generation.notes[:] = [] if generation.sources else ["The web search found nothing."]
            await self.callers.journal.save([queries.generation_entry(self.run, generation)])
        if not generation.personas and self.spec.order.cases.count:
            generation.personas.extend(
                await self.database.read(self._golden.personas_to_write_for, self.suite)
            )
            await self.callers.journal.save([queries.generation_entry(self.run, generation)])
        if not generation.personas:
            await self._write_personas(job, generation)
        return await self.database.read(self._planned_drafts, generation)

    async def write(self, job: Job, drafts: dict[int, Draft]) -> None:
        self._background = self._background or await self.database.read(self._read_background)
        size = self.suite.generator.cases_per_call or DEFAULT_CASES_PER_CALL
        in_locales = [list(group) for _, group in groupby(drafts.items(), lambda entry: entry[1].plan.locale)]
        calls = (group[start : start + size] for group in in_locales for start in range(0, len(group), size))
        await finish_all(self._write_some(job, self._background, some) for some in calls)

    def sieve(self, connection: Connection) -> Callable[[Draft], str | None]:
        """Rejected cases are among those not to repeat, so that a rejection lasts."""
        seen = NearDuplicates()
        stored = (entry.record for entry in self._golden.entries(connection, golden_pb2.ENTRY_KIND_CASE))
        accepted = (draft.record for draft in read_drafts(connection, self.run, DraftState.ACCEPTED).values())
        for case in chain(stored, queries.uploaded_cases(connection, self.run), accepted):
            seen.add(case.input)

        def objection(draft: Draft) -> str | None:
            text = draft.record.input
            reason = (
                "wrong language"
                if wrong_language(text, draft.plan.locale)
                else seen.find(text) and "near-duplicate"
            )
            if reason:
                draft.turned_down.append(text[:300])
            else:
                seen.add(text)
            return reason

        return objection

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
        generation.version = golden.change(connection, self._golden, self.run.run, entries).version

    async def _write_personas(self, job: Job, generation: Generation) -> None:
        count = self.suite.generator.personas or DEFAULT_PERSONAS
        stored = await self.database.read(
            lambda connection: list(self._golden.entries(connection, golden_pb2.ENTRY_KIND_PERSONA))
        )
        taken = [persona.name for persona in (*self.suite.personas, *(entry.persona for entry in stored))]

        def usable(reply: Personas) -> list[WrittenPersona]:
            named = {
                each.name.casefold(): each
                for each in reply.personas
                if each.name.isprintable() and 0 < len(each.name) < 100
            }
            return [each for name, each in named.items() if name not in map(str.casefold, taken)][:count]

        def keep(answer: Answer[Personas]) -> list[Entry]:
            for persona in usable(answer.value) if answer.value else []:
                generation.personas.add(**persona.model_dump())
            generation.new_personas = bool(generation.personas)
            return [queries.generation_entry(self.run, generation)]

        values = await self.database.read(self._read_background) | {"count": count, "taken": taken[-200:]}
        answer = await self.author.ask(
            job,
            "personas.txt",
            values,
            Personas,
            keep,
            max_tokens=500 + TOKENS_PER_PERSONA * count,
            is_usable=lambda reply: bool(usable(reply)),
        )
        self.author.insist(job, answer, "personas")

    def _planned_drafts(
        self, connection: Connection, generation: Generation
    ) -> list[tuple[DraftState, Draft]]:
        passages = read_passages(connection, self.run.project, self.spec.knowledge)
        names = [persona.name for persona in generation.personas]
        planned = case_plan(self.suite, self.spec.order.cases.count, names, has_knowledge=bool(passages))
        stored = self._golden.cases(connection, golden_pb2.APPROVAL_APPROVED, golden_pb2.APPROVAL_PENDING)
        uses = Counter(case.fields.get("source") for case, _ in stored)
        in_scope = [plan for plan in planned if plan.scope == "in_kb"]
        sources = (
            passages[number] for number in spread(len(in_scope), [uses[passage.id] for passage in passages])
        )
        return [
            (DraftState.OPEN, Draft(plan=plan, source=next(sources) if plan.scope == "in_kb" else None))
            for plan in planned
        ]

    def _read_background(self, connection: Connection) -> dict[str, Any]:
        generation = read_generation(connection, self.run)
        places = [passage.id for passage in read_passages(connection, self.run.project, self.spec.knowledge)]
        return {
            "application": self.suite.application,
            "topics": places[:: len(places) // MOST_TOPICS + 1],
            "sources": generation.sources,
            "personas": {persona.name: persona for persona in generation.personas},
        }

    async def _write_some(
        self, job: Job, background: dict[str, Any], drafts: list[tuple[int, Draft]]
    ) -> None:
        def keep(answer: Answer[Cases]) -> list[Entry]:
            written = {case.number: case for case in answer.value.cases} if answer.value else {}
            entries = []
            for number, (slot, draft) in enumerate(drafts, 1):
                case = written.get(number)
                if case and case.input and (any(case.expected) or not draft.HasField("source")):
                    draft.record.CopyFrom(_record(draft, case, has_knowledge=bool(self.spec.knowledge)))
                    entries.append(queries.draft_entry(self.run, slot, DraftState.WRITTEN, draft))
                else:
                    entries.append(
                        sent_back(
                            self.run,
                            slot,
                            draft,
                            answer.failure.message if answer.failure else "left out of the reply",
                        )
                    )
            return entries

        values = background | {
            "drafts": [draft for _, draft in drafts],
            "language": language_name(drafts[0][1].plan.locale),
        }
        await self.author.ask(
            job, "cases.txt", values, Cases, keep, max_tokens=500 + TOKENS_PER_CASE * len(drafts)
        )
        job.done += len(drafts)


def _record(draft: Draft, case: WrittenCase, *, has_knowledge: bool) -> Record:
    plan, source = draft.plan, draft.source
    expected = "\n".join(f"- {fact}" for fact in case.expected if fact)
    if source.text:
        reference = f"{expected}\n\nSource: {source.id}\n{source.text}"
    else:
        reference = f"{NOT_COVERED}\n{expected}".strip() if has_knowledge else expected
    fields = {name: getattr(plan, name) for name in DIMENSIONS} | {"source": source.id}
    return Record(
        id=f"{plan.locale}-{digest(case.input)[:10]}",
        input=case.input,
        locale=plan.locale,
        reference=reference,
        fields={name: value for name, value in fields.items() if value},
    )
