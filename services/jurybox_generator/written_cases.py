"""A reply with several cases, each of which stands or falls alone."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import field_validator

from jurybox.references import reference_for
from jurybox.selection import DIMENSIONS
from jurybox.suite.conversation_mistakes import DEFAULT_TURNS, described
from jurybox_core.digest import digest
from jurybox_generator.asking import Shape, valid
from jurybox_proto.generation_pb2 import Draft
from jurybox_proto.record_pb2 import Record, Scenario
from jurybox_proto.suite_pb2 import Persona

MOST_INPUT_CHARACTERS = 2000
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Numbered(Shape):
    number: int


class WrittenCase(Numbered):
    input: str
    expected: list[str]


class WrittenScenario(WrittenCase):
    goal: str


class Cases(Shape):
    cases: Sequence[WrittenCase]
    entry: ClassVar[type[WrittenCase]] = WrittenCase

    @field_validator("cases", mode="before")
    @classmethod
    def _one_by_one(cls, entries: Any) -> Any:
        if not isinstance(entries, list):
            return entries
        return [case for entry in entries if (case := _salvaged(cls.entry, entry))]


class Scenarios(Cases):
    cases: Sequence[WrittenScenario]
    entry = WrittenScenario


def _salvaged(shape: type[WrittenCase], entry: Any) -> WrittenCase | None:
    """An unreadable entry stays as a blank, since its number may show that all the others are off by one."""
    if (numbered := valid(Numbered, entry)) is None:
        return None
    expected = entry.get("expected") or []
    case = valid(shape, entry | {"expected": [expected] if isinstance(expected, str) else expected})
    return case or valid(shape, {"number": numbered.number, "input": "", "expected": [], "goal": ""})


def numbering_fault(reply: Cases, count: int) -> str | None:
    """One wrong number puts all in doubt, and a case under another's number would get its passage."""
    numbers = [case.number for case in reply.cases]
    if len(set(numbers)) < len(numbers) or not all(1 <= number <= count for number in numbers):
        return "The reply does not number its cases as they were asked for."
    return None


def fault_in_case(case: WrittenCase | None, draft: Draft) -> str | None:
    if case is None:
        return "left out of the reply"
    if not case.input:
        return "unreadable entry"
    if (
        len(case.input) > MOST_INPUT_CHARACTERS
        or _CONTROL.search(case.input)
        or not any(map(str.isalpha, case.input))
    ):
        return "not a message that a person would send"
    if isinstance(case, WrittenScenario) and not 0 < len(case.goal) <= MOST_INPUT_CHARACTERS:
        return "no usable goal"
    return "no expected facts" if draft.HasField("source") and not any(case.expected) else None


def record_of(case: WrittenCase, draft: Draft, persona: Persona, *, has_knowledge: bool) -> Record:
    plan = draft.plan
    fields = {name: getattr(plan, name) for name in DIMENSIONS} | {"source": draft.source.id}
    scenario = None
    if isinstance(case, WrittenScenario):
        # Written out, since a run reads no personas from the golden set.
        scenario = Scenario(persona=described(persona), goal=case.goal, max_turns=DEFAULT_TURNS)
    return Record(
        id=f"{plan.locale}-{digest(case.input)[:10]}",
        input=case.input,
        scenario=scenario,
        locale=plan.locale,
        reference=reference_for(case.expected, draft.source, has_knowledge=has_knowledge),
        fields={name: value for name, value in fields.items() if value},
    )
