"""Having the model describe the kinds of people who use the application."""

from collections.abc import Sequence
from typing import Any

from pydantic import field_validator

from jurybox.suite.generator_mistakes import DEFAULT_PERSONAS
from jurybox_generator import queries
from jurybox_generator.asking import Shape, valid
from jurybox_generator.work import OrderWork
from jurybox_proto.generation_pb2 import Generation
from jurybox_runtime.calls.model import Answer
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.work.job import Job

MOST_REQUESTS = 4
MOST_NAMES_SHOWN = 200
TOKENS_PER_PERSONA = 200


class WrittenPersona(Shape):
    name: str
    background: str
    style: str


class Personas(Shape):
    personas: list[WrittenPersona]

    @field_validator("personas", mode="before")
    @classmethod
    def _one_by_one(cls, entries: Any) -> Any:
        return (
            [each for each in entries if valid(WrittenPersona, each)]
            if isinstance(entries, list)
            else entries
        )


async def write_personas(
    work: OrderWork, job: Job, generation: Generation, existing: Sequence[str], background: dict[str, Any]
) -> None:
    """Adds them to the generation, and asks again for any that a reply leaves out."""
    wanted = work.suite.generator.personas or DEFAULT_PERSONAS

    def taken() -> list[str]:
        return [*existing, *(persona.name for persona in generation.personas)]

    def usable(reply: Personas) -> list[WrittenPersona]:
        named = {
            each.name.casefold(): each
            for each in reply.personas
            if each.name.isprintable() and 0 < len(each.name) < 100
        }
        known = set(map(str.casefold, taken()))
        return [each for name, each in named.items() if name not in known][
            : wanted - len(generation.personas)
        ]

    def keep(answer: Answer[Personas]) -> list[Entry]:
        for persona in usable(answer.value) if answer.value else []:
            generation.personas.add(**persona.model_dump())
        generation.new_personas = bool(generation.personas)
        return [queries.generation_entry(work.run, generation)]

    for _ in range(MOST_REQUESTS):
        if (count := wanted - len(generation.personas)) <= 0:
            return
        answer = await work.author.ask(
            job,
            "personas.txt",
            background | {"count": count, "taken": taken()[-MOST_NAMES_SHOWN:]},
            Personas,
            keep,
            max_tokens=500 + TOKENS_PER_PERSONA * count,
            fault_in=lambda reply: None if usable(reply) else "The reply has no new persona.",
        )
        if not generation.personas:
            work.author.insist(job, answer, "personas")
        if answer.failure:
            break
    if len(generation.personas) < wanted:
        await work.note(generation, f"The model wrote only {len(generation.personas)} of {wanted} personas.")
