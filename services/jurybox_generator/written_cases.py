"""A reply with several cases, each of which stands or falls alone."""

import re
from typing import Any

from pydantic import field_validator

from jurybox.references import reference_for
from jurybox.selection import DIMENSIONS
from jurybox_core.digest import digest
from jurybox_generator.asking import Shape, valid
from jurybox_proto.generation_pb2 import Draft
from jurybox_proto.record_pb2 import Record

MOST_INPUT_CHARACTERS = 2000
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Numbered(Shape):
    number: int


class WrittenCase(Numbered):
    input: str
    expected: list[str]


class Cases(Shape):
    cases: list[WrittenCase]

    @field_validator("cases", mode="before")
    @classmethod
    def _one_by_one(cls, entries: Any) -> Any:
        return list(filter(None, map(_salvaged, entries))) if isinstance(entries, list) else entries


def _salvaged(entry: Any) -> WrittenCase | None:
    """An unreadable entry stays as a blank, since its number may show that all the others are off by one."""
    if (numbered := valid(Numbered, entry)) is None:
        return None
    expected = entry.get("expected") or []
    case = valid(WrittenCase, entry | {"expected": [expected] if isinstance(expected, str) else expected})
    return case or WrittenCase(number=numbered.number, input="", expected=[])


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
    return "no expected facts" if draft.HasField("source") and not any(case.expected) else None


def record_of(case: WrittenCase, draft: Draft, *, has_knowledge: bool) -> Record:
    plan = draft.plan
    fields = {name: getattr(plan, name) for name in DIMENSIONS} | {"source": draft.source.id}
    return Record(
        id=f"{plan.locale}-{digest(case.input)[:10]}",
        input=case.input,
        locale=plan.locale,
        reference=reference_for(case.expected, draft.source, has_knowledge=has_knowledge),
        fields={name: value for name, value in fields.items() if value},
    )
