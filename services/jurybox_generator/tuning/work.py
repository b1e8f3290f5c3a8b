"""An order to tune a judge: rounds of rewriting on the learning part, then one grade on the held-out part."""

import asyncio
from collections.abc import Iterable

from jurybox.suite.settled import rubric_named, scale_of
from jurybox_core.agreement import macro_f1
from jurybox_core.prompt_change import Graded
from jurybox_generator.asking import Author, Shape
from jurybox_generator.queries import generation_entry
from jurybox_generator.tuning import queries, verdicts
from jurybox_generator.tuning.allowance import Allowance, affordable_rounds
from jurybox_generator.tuning.entries import free_name, pin
from jurybox_generator.tuning.examples import Example, read_split
from jurybox_generator.tuning.lessons import Lesson, lessons
from jurybox_generator.tuning.trying import Trying
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_proto.tuning_pb2 import Tuning
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.drafts import DraftState
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.rows import Revision
from jurybox_runtime.work.job import Job

MAX_TOKENS = 2000
MOST_CHARACTERS = 6000


class Rewrite(Shape):
    diagnosis: str
    instructions: str


class TuningWork(OrderWork):
    """A resumed order goes through its rounds again, on stored rewrites and cached votes."""

    def __init__(self, database: Database, callers: Callers, revision: Revision) -> None:
        super().__init__(database, callers, revision)
        self._order = self.spec.order.tuning
        self._rubric = rubric_named(self.suite, self._order.rubric)
        self._scale = scale_of(self._rubric)
        self._judge = self.suite.judges[self._order.judge]
        self._allowance = Allowance(callers.budget(self.run, self.suite), self._order.max_calls)
        self._trying = Trying(database, callers, revision, self._allowance)
        self.author = Author(callers, revision, self._allowance)

    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        if not generation.tuning.verdict:
            generation.tuning.MergeFrom(await self._tune(job, generation))
            await self.save(generation)
        return []

    async def _tune(self, job: Job, generation: Generation) -> Tuning:
        tuning, earlier = generation.tuning, await self._earlier()
        split = await self.database.read(read_split, self.revision, job.task.plan.stopped_slots, earlier)
        tuning.rubric, tuning.judge = self._order.rubric, self._order.judge
        tuning.present_instructions = self._judge.instructions
        if refusal := verdicts.too_few_labels(self._scale, split):
            return refusal
        await self.save(generation)
        rounds = affordable_rounds(job, self._order, self._rubric, split)
        self._allowance.calls = await self.database.read(queries.calls_made, self.run)
        pin(tuning, self._scale, split, self._judge)
        await self.save(generation)
        best = await self._learn(job, generation, split.learning, max(rounds, len(tuning.rounds)))
        if len(tuning.rounds) == rounds < self._order.rounds:
            generation.notes.append(f"The budget of calls allowed {rounds} of {self._order.rounds} rounds.")
        if best == self._judge.instructions:
            return verdicts.nothing_to_grade(tuning)
        return await self._grade(job, tuning, split.held_out, best)

    async def _learn(self, job: Job, generation: Generation, examples: list[Example], rounds: int) -> str:
        """Returns the instructions that did best on these examples."""
        tuning, best, labels = generation.tuning, self._judge.instructions, [each.label for each in examples]
        items = [each.item for each in examples]
        notes = await self.database.read(
            queries.notes_on, self.run.project, self.suite.name, self._rubric, items
        )
        subjects = await self._trying.subjects(examples)
        votes = await self._trying.votes(job, best, subjects)
        if not any(vote.label for vote in votes):
            job.pause(f"The judge {self._order.judge} gave no vote: {votes[0].failure.message}")
        score = tuning.present_macro_f1 = macro_f1(
            self._scale, labels, [each.label or None for each in votes]
        )
        for number in range(rounds):
            shown = lessons(list(zip(examples, subjects, votes, strict=True)), notes, number)
            if all(lesson.vote == lesson.label for lesson in shown):
                break
            if number == len(tuning.rounds):
                await self._rewrite(job, generation, best, shown)
            attempt = tuning.rounds[number]
            cast = await self._trying.votes(job, attempt.instructions, subjects)
            attempt.macro_f1 = macro_f1(self._scale, labels, [each.label or None for each in cast])
            attempt.best = attempt.macro_f1 > score
            if attempt.best:
                best, votes, score = attempt.instructions, cast, attempt.macro_f1
        return best

    async def _rewrite(
        self, job: Job, generation: Generation, instructions: str, shown: list[Lesson]
    ) -> None:
        def keep(answer: Answer[Rewrite]) -> list[Entry]:
            if answer.value:
                generation.tuning.rounds.add(instructions=answer.value.instructions)
            return [generation_entry(self.run, generation)]

        def fault_in(reply: Rewrite) -> str | None:
            fits = 0 < len(reply.instructions) <= MOST_CHARACTERS
            return None if fits else f"The instructions are empty, or over {MOST_CHARACTERS:,} characters."

        values = {
            "rubric": self._rubric,
            "criteria": (not self._judge.plain and self._rubric.prompt) or self._rubric.criteria,
            "instructions": instructions,
            "failed": [each.instructions for each in generation.tuning.rounds if not each.best],
            "lessons": shown,
        }
        answer = await self.author.ask(
            job, "tuning.txt", values, Rewrite, keep, max_tokens=MAX_TOKENS, fault_in=fault_in
        )
        self.author.insist(job, answer, "instructions")

    async def _grade(self, job: Job, tuning: Tuning, examples: list[Example], best: str) -> Tuning:
        subjects = await self._trying.subjects(examples)
        present = await self._trying.votes(job, self._judge.instructions, subjects)
        tuned = await self._trying.votes(job, best, subjects)
        rows = [
            Graded(example.conversation, example.truth or "", before.label, after.label)
            for example, before, after in zip(examples, present, tuned, strict=True)
        ]
        held = {each.conversation for each in examples}
        looks = sum(
            old.HasField("grade") and not held.isdisjoint(old.held_out.conversations)
            for old in await self._earlier()
        )
        # A tuned judge has had a look, even if it was in another installation.
        look = 1 + max(looks, bool(self._judge.tuned_on))
        found = await asyncio.to_thread(verdicts.graded, self._scale, rows, look)
        if found.HasField("grade"):
            found.entry_name = free_name(self.suite, self._order.judge)
            found.entry.CopyFrom(self._judge)
            found.entry.instructions, found.entry.tuned_on[:] = best, tuning.learnt
        return found

    async def _earlier(self) -> list[Tuning]:
        return await self.database.read(
            queries.tunings_of, self.run.project, self.suite.name, self._order.rubric
        )
