"""What an item's labels come to, and what they may be used for."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from jurybox_annotation.labels import ADJUDICATOR, Label
from jurybox_core.jury import human_truth
from jurybox_proto.record_pb2 import CHOSEN_PLANTED, CHOSEN_REVIEW
from jurybox_runtime.store.statements import Values


@dataclass(slots=True)
class Mark:
    slot: int
    rubric: str
    item: str
    locale: str
    sampled: bool = False
    label: str | None = None
    truth: str | None = None
    random: bool = False
    planted: bool = False
    seen: bool = False
    set_aside: bool = False
    number: int | None = None
    human: dict[str, str] = field(default_factory=dict)

    def apply(self, labels: Iterable[Label]) -> None:
        """Take in the labels, the oldest first. One given because of a vote decides only the row."""
        blind: dict[str, str] = {}
        reviewed: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for label in labels:
            # A spreadsheet's header may come back in another letter case.
            reviewer = spellings.setdefault(label.reviewer.casefold(), label.reviewer)
            (reviewed if label.chosen == CHOSEN_REVIEW else blind)[reviewer] = label.label
            self.planted |= label.chosen == CHOSEN_PLANTED
        self.seen = bool(blind)
        self.truth = _truth(blind)
        self.label = _truth(reviewed) or self.truth
        self.human = {
            reviewer: label for reviewer, label in (reviewed | blind).items() if reviewer != ADJUDICATOR
        }

    def values(self) -> Values:
        return {name: getattr(self, name) for name in self.__slots__} | {"human": json.dumps(self.human)}


def _truth(labels: Mapping[str, str]) -> str | None:
    given = [label for reviewer, label in labels.items() if reviewer != ADJUDICATOR]
    return human_truth(given, labels.get(ADJUDICATOR))
