"""What one item comes to, given its response, its labels and its votes."""

from collections.abc import Mapping
from dataclasses import dataclass

from jurybox_core.gate import Gate
from jurybox_core.jury import majority
from jurybox_proto import item_pb2 as item
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.rows import Outline


@dataclass(frozen=True, slots=True)
class Ruling:
    status: item.ItemStatus.ValueType
    label: str | None = None
    verdict: str | None = None
    disagreement: bool = False


def rule(
    outline: Outline, rubric: Rubric, gate: Gate, human: str | None, votes: Mapping[str, str | None]
) -> Ruling:
    if outline.item is None:
        return Ruling(item.ITEM_STATUS_UNSCORED)
    if not outline.open_to(rubric):
        return Ruling(item.ITEM_STATUS_STOPPED)
    seated = [votes.get(judge) for judge in gate.panel]
    verdict = majority(seated)
    differ = len({votes.get(judge) for judge in gate.eligible} - {None}) > 1
    if human:
        return Ruling(item.ITEM_STATUS_HUMAN, human, verdict, differ or verdict not in (None, human))
    if verdict:
        return Ruling(item.ITEM_STATUS_JURY, verdict, verdict, differ)
    if not gate.panel:
        return Ruling(item.ITEM_STATUS_WITHHELD)
    return Ruling(item.ITEM_STATUS_SPLIT if any(seated) else item.ITEM_STATUS_UNSCORED, disagreement=differ)
