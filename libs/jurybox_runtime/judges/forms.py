"""The two ways to ask a model for a vote: one label for the response or pair, or a verdict on each claim."""

from collections.abc import Mapping
from typing import Any, Protocol

from jurybox.phrases import shortened
from jurybox.suite.settled import CLAIMS, PAIRWISE, scale_of
from jurybox_core.claims import ClaimVerdict, label_of
from jurybox_core.scale import NOT_APPLICABLE, Scale
from jurybox_proto.item_pb2 import ClaimRuling, Vote
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.judge_prompt.material import Material
from jurybox_runtime.judges.claim_replies import read_rulings
from jurybox_runtime.judges.replies import read_verdict
from jurybox_runtime.judges.subject import Subject

MAX_TOKENS = 1024
# The most claims that a response can have then stay under 4,096 tokens, where some models stop.
TOKENS_PER_CLAIM = 50
CLAIMS_IN_A_REASON = 3
QUOTED_CHARACTERS = 160
# The labels of a pair in one order.
AS_SHOWN = Scale(("A", "B", "tie"))


class Form(Protocol):
    # The request's settings, unless the suite's entry says otherwise.
    defaults: Mapping[str, Any]
    # Added when a reply could not be read.
    reminder: str

    def material(self, subject: Subject) -> Material: ...

    def defaults_for(self, subject: Subject) -> Mapping[str, Any]: ...

    def foregone(self, subject: Subject) -> Vote | None:
        """The vote, if it needs no call."""

    def read(self, reply: str, subject: Subject) -> Vote:
        """Raises an UnreadableError for a reply that holds no vote of the judge's own."""


def form_of(rubric: Rubric) -> Form:
    if rubric.mode == CLAIMS:
        return ClaimsForm()
    return LabelForm(AS_SHOWN if rubric.mode == PAIRWISE else scale_of(rubric))


class LabelForm:
    reminder = '\n\nReply with only the JSON object: {"reason": "...", "label": "..."}.'

    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        label = {"type": "string", "enum": list(scale.options)}
        self.defaults = request_defaults("vote", json_object(reason={"type": "string"}, label=label))

    def material(self, subject: Subject) -> Material:
        return subject.material

    def defaults_for(self, subject: Subject) -> Mapping[str, Any]:
        return self.defaults

    def foregone(self, subject: Subject) -> Vote | None:
        return None

    def read(self, reply: str, subject: Subject) -> Vote:
        verdict = read_verdict(reply, self._scale, subject.material.text)
        return Vote(label=verdict.label, reason=verdict.reason)


class ClaimsForm:
    reminder = (
        "\n\nReply with only the JSON object, with exactly one entry for each claim's id: "
        '{"claims": [{"id": 1, "evidence": "...", "verdict": "..."}]}. '
        f"A verdict is one of: {', '.join(ClaimVerdict)}."
    )

    def __init__(self) -> None:
        verdict = {"type": "string", "enum": [str(each) for each in ClaimVerdict]}
        entry = json_object(id={"type": "integer"}, evidence={"type": "string"}, verdict=verdict)
        self.defaults = request_defaults("claims", json_object(claims={"type": "array", "items": entry}))

    def material(self, subject: Subject) -> Material:
        return subject.material_with_claims

    def defaults_for(self, subject: Subject) -> Mapping[str, Any]:
        return {**self.defaults, "max_tokens": MAX_TOKENS + TOKENS_PER_CLAIM * len(subject.claims)}

    def foregone(self, subject: Subject) -> Vote | None:
        return None if subject.claims else Vote(label=NOT_APPLICABLE, reason="The response has no words.")

    def read(self, reply: str, subject: Subject) -> Vote:
        rulings = read_rulings(reply, len(subject.claims), subject.material_with_claims.text)
        vote = Vote(label=label_of([ruling.verdict for ruling in rulings]))
        for claim, (verdict, quotation) in zip(subject.claims, rulings, strict=True):
            found = bool(quotation) and subject.sources.hold(quotation)
            vote.claims.add(
                start=claim.start,
                end=claim.end,
                verdict=verdict,
                evidence=quotation if found else "",
                evidence_not_found=bool(quotation) and not found,
            )
        vote.reason = _reason(subject.record.response, list(vote.claims))
        return vote


def _reason(response: str, rulings: list[ClaimRuling]) -> str:
    checkable = [each for each in rulings if each.verdict != ClaimVerdict.NOT_CHECKABLE]
    unsupported = [each for each in checkable if each.verdict == ClaimVerdict.UNSUPPORTED]
    if not unsupported:
        return "Every checkable claim is supported." if checkable else "No claim is checkable."
    texts = (response[each.start : each.end] for each in unsupported[:CLAIMS_IN_A_REASON])
    quoted = " ".join(f"“{shortened(text, QUOTED_CHARACTERS)}”" for text in texts)
    return f"Unsupported ({len(unsupported)} of {len(checkable)} checkable): {quoted}"


def json_object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def request_defaults(name: str, schema: dict[str, Any]) -> Mapping[str, Any]:
    reply_format = {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}
    return {"temperature": 0, "max_tokens": MAX_TOKENS, "response_format": reply_format}
