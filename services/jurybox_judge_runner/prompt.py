"""What a judge is shown: one rubric, then one exchange. Never a label, a vote or the target's name."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Rubric

TEMPLATE = files(__package__).joinpath("prompts/judge.txt").read_text("utf-8")
REMINDER = '\n\nReply with only the JSON object: {"reason": "...", "label": "..."}.'
_INSTRUCTIONS = Environment(trim_blocks=True, undefined=StrictUndefined).from_string(TEMPLATE)


def instructions_for(rubric: Rubric, guidance: str, locale: str) -> str:
    """The part that is the same for every case of a locale. It leads, for providers' prefix caches."""
    locales = ("", locale, locale.partition("-")[0])
    anchors = [anchor for anchor in rubric.anchors if anchor.locale in locales]
    return _INSTRUCTIONS.render(rubric=rubric, anchors=anchors, instructions=guidance)


def reply_format(rubric: Rubric) -> dict[str, Any]:
    schema = {
        "type": "object",
        "properties": {
            "reason": {"type": "string"},
            "label": {"type": "string", "enum": list(rubric.options)},
        },
        "required": ["reason", "label"],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "vote", "strict": True, "schema": schema}}


@dataclass(frozen=True, slots=True)
class Material:
    text: str
    digest: str


def material_of(record: Record) -> Material:
    """The tags carry a hash of the text, which that text cannot contain, so it goes in unchanged."""
    sections = list(_sections(record))
    whole = digest(*(part for section in sections for part in section))
    code = whole[:10]
    return Material(
        "\n\n".join(f"<{name}-{code}>\n{text}\n</{name}-{code}>" for name, text in sections), whole
    )


def _sections(record: Record) -> Iterator[tuple[str, str]]:
    for turn in record.history:
        yield f"earlier-{turn.role if turn.role.isalpha() else 'other'}-turn", turn.content
    yield "input", record.input
    for passage in record.context:
        yield "context", f"[{passage.id}] {passage.text}" if passage.id else passage.text
    if record.reference:
        yield "reference", record.reference
    for call in record.tool_calls:
        yield (
            "tool-call",
            f"{call.name}({call.arguments})" + (f"\nResult: {call.result}" if call.result else ""),
        )
    yield "response", record.response
