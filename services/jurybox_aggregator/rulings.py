"""What one item comes to, given its response, its labels and its votes."""

from collections.abc import Mapping
from dataclasses import dataclass

from jurybox_core.gate import Gate
from jurybox_core.jury import majority
from jurybox_core.scale import TIE, Scale
from jurybox_proto import item_pb2 as item
from jurybox_proto import review_pb2 as review
from jurybox_proto.suite_pb2 import Rubric
from jurybox_runtime.store.rows import Outline

CRITICAL = "critical"
_UNDECIDED = {
    item.ITEM_STATUS_SPLIT: review.REVIEW_REASON_SPLIT,
    item.ITEM_STATUS_UNSCORED: review.REVIEW_REASON_UNSCORED,
    item.ITEM_STATUS_WITHHELD: review.REVIEW_REASON_WITHHELD,
}


@dataclass(frozen=True, slots=True)
class Ruling:
    status: item.ItemStatus.ValueType
    label: str | None = None
    verdict: str | None = None
    disagreement: bool = False
    # Whether a seated judge chose differently in a pair's two orders.
    conflict: bool = False


def rule(
    outline: Outline, rubric: Rubric, gate: Gate, human: str | None, votes: Mapping[str, str | None]
) -> Ruling:
    if outline.item is None:
        return Ruling(item.ITEM_STATUS_UNSCORED)
    if outline.identical and not outline.stopped:
        return Ruling(item.ITEM_STATUS_IDENTICAL, TIE)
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


def review_reason(outline: Outline, rubric: Rubric, scale: Scale, ruling: Ruling) -> int | None:
    """Why a person should look at the item, if one should."""
    if ruling.status == item.ITEM_STATUS_HUMAN or not outline.open_to(rubric):
        return None
    if rubric.veto and ruling.label is None:
        return review.REVIEW_REASON_VETO_UNDECIDED
    if rubric.veto and scale.outcome(ruling.label) is False:
        return review.REVIEW_REASON_VETO_FAILURE
    if any(tag.casefold() == CRITICAL for tag in outline.tags):
        return review.REVIEW_REASON_CRITICAL
    if ruling.status in _UNDECIDED:
        return _UNDECIDED[ruling.status]
    if ruling.conflict:
        return review.REVIEW_REASON_CONFLICT
    return review.REVIEW_REASON_DISAGREEMENT if ruling.disagreement else None
