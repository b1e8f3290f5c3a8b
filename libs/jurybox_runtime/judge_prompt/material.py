"""The user message: one exchange, fenced so that no part of it can end its own section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from jurybox.records.pairs import is_pair
from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Passage, Record, ToolCall


@dataclass(frozen=True, slots=True)
class Material:
    text: str
    digest: str


def material_of(record: Record, claims: Sequence[str] = ()) -> Material:
    sections = list(_sections(record))
    if claims:
        # Each is kept to one line, so that no claim can pose as another.
        lines = (f"[{number}] {' '.join(claim.split())}" for number, claim in enumerate(claims, 1))
        sections.append(("claims", "\n".join(lines)))
    return fenced(sections)


def fenced(sections: Sequence[tuple[str, str]]) -> Material:
    """The tags carry a hash of the text, which that text cannot contain, so it goes in unchanged."""
    whole = digest(*(part for section in sections for part in section))
    code = whole[:10]
    return Material(
        "\n\n".join(f"<{name}-{code}>\n{text}\n</{name}-{code}>" for name, text in sections), whole
    )


def as_shown(passage: Passage) -> str:
    return f"[{passage.id}] {passage.text}" if passage.id else passage.text


def _calls(name: str, calls: Iterable[ToolCall]) -> Iterator[tuple[str, str]]:
    for call in calls:
        yield name, f"{call.name}({call.arguments})" + (f"\nResult: {call.result}" if call.result else "")


def _sections(record: Record) -> Iterator[tuple[str, str]]:
    for turn in record.history:
        yield from _calls("earlier-tool-call", turn.tool_calls)
        yield f"earlier-{turn.role if turn.role.isalpha() else 'other'}-turn", turn.content
    yield "input", record.input
    for passage in record.context:
        yield "context", as_shown(passage)
    if record.reference:
        yield "reference", record.reference
    yield from _calls("tool-call", record.tool_calls)
    if is_pair(record):
        yield from (("response-A", record.response_a), ("response-B", record.response_b))
    else:
        yield "response", record.response
