"""An order for a judge prompt: plain criteria, rewritten as structured guidance."""

from collections.abc import Iterable

from jurybox.suite.settled import rubric_named, scale_of
from jurybox_generator import queries
from jurybox_generator.asking import Shape, render
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Draft, Generation
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.judge_prompt import standalone_prompt
from jurybox_runtime.store.drafts import DraftState
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job

MAX_TOKENS = 2000


class LabelGuidance(Shape):
    label: str
    when: str


class Guidance(Shape):
    definition: str
    steps: list[str]
    labels: list[LabelGuidance]
    ignore: list[str]


class AugmentingWork(OrderWork):
    async def prepare(self, job: Job, generation: Generation) -> Iterable[tuple[DraftState, Draft]]:
        rubric = rubric_named(self.suite, self.spec.order.augment)

        def keep(answer: Answer[Guidance]) -> list[Entry]:
            if guidance := answer.value:
                # A label that the rubric lacks would invite votes that cannot be read.
                guidance.labels = [each for each in guidance.labels if scale_of(rubric).match(each.label)]
                generation.prompt = standalone_prompt(
                    rubric, render("structured_criteria.txt", rubric=rubric, guidance=guidance)
                )
            return [queries.generation_entry(self.run, generation)]

        if not generation.prompt:
            values = {"rubric": rubric, "application": self.suite.application}
            answer = await self.author.ask(
                job,
                "augmenting.txt",
                values,
                Guidance,
                keep,
                max_tokens=MAX_TOKENS,
                fault_in=lambda reply: (
                    None if reply.definition and reply.steps else "The reply lacks a definition or steps."
                ),
            )
            self.author.insist(job, answer, "prompt")
        return []
