"""A response or a pair to be judged: a case of the run, or a labelled item from elsewhere."""

from dataclasses import dataclass, replace
from functools import cached_property

from jurybox.records.conversations import turns_of
from jurybox.records.pairs import turned_round
from jurybox_core.claims import Claim, split_claims
from jurybox_core.evidence import Sources
from jurybox_core.probes import ProbeKind
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case
from jurybox_runtime.judge_prompt.material import Material, as_shown, material_of


@dataclass(frozen=True)
class Tampering:
    """Which probe a subject is."""

    kind: ProbeKind
    use: int


@dataclass
class Subject:
    """What all its judges need is worked out once."""

    slot: int
    record: Record
    case: Case
    probe: Tampering | None = None

    @cached_property
    def turned(self) -> "Subject":
        """A pair with b shown first."""
        return replace(self, record=turned_round(self.record))

    @cached_property
    def turns(self) -> "list[Subject]":
        """One for each answer under test, with only what came before it."""
        return [replace(self, record=turn) for turn in turns_of(self.record)]

    @cached_property
    def material(self) -> Material:
        return material_of(self.record)

    @cached_property
    def claims(self) -> list[Claim]:
        return split_claims(self.record.response, self.record.locale)

    @cached_property
    def material_with_claims(self) -> Material:
        return material_of(self.record, [claim.text for claim in self.claims])

    @cached_property
    def sources(self) -> Sources:
        record = self.record
        calls = [*(call for turn in record.history for call in turn.tool_calls), *record.tool_calls]
        return Sources([*map(as_shown, record.context), *(call.result for call in calls)])
