"""What an item's labels come to, and what they may be used for."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from jurybox.suite.settled import reviewers_needed, rubric_version
from jurybox_annotation.labels import ADJUDICATOR, FROM_FILE, Label
from jurybox_core.jury import human_truth
from jurybox_proto.record_pb2 import CHOSEN_PLANTED, CHOSEN_REVIEW
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.statements import Values
from jurybox_runtime.store.tables.annotation import marks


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
    complete: bool = False
    look: int | None = None
    suggested_by: str = ""
    regression_for: str = ""
    set_aside: bool = False
    number: int | None = None
    human: dict[str, str] = field(default_factory=dict)
    # The labels that stand, by reviewer: those given without regard to votes, and the others.
    blind: dict[str, Label] = field(default_factory=dict)
    reviewed: dict[str, Label] = field(default_factory=dict)

    def apply(self, labels: Iterable[Label], reviewers: int = 1) -> None:
        """Take in the labels, the oldest first. One given because of a vote decides only the row."""
        spellings: dict[str, str] = {}
        for label in labels:
            # A spreadsheet's header may come back in another letter case.
            reviewer = spellings.setdefault(label.reviewer.casefold(), label.reviewer)
            (self.reviewed if label.chosen == CHOSEN_REVIEW else self.blind)[reviewer] = label
            self.planted |= label.chosen == CHOSEN_PLANTED
        self.seen = bool(self.blind)
        self.complete = ADJUDICATOR in self.blind or len(self.blind) >= reviewers
        self.truth = _truth(self.blind)
        self.label = _truth(self.reviewed) or self.truth
        self.suggested_by = "\n".join(sorted({label.suggested_by for label in self.blind.values()} - {""}))
        standing = self.reviewed | self.blind
        self.human = {name: label.label for name, label in standing.items() if name != ADJUDICATOR}

    @property
    def latest(self) -> Label:
        """Of the labels that test judges."""
        return max(self.blind.values(), key=given_time)

    def values(self) -> Values:
        stored = {name: getattr(self, name) for name in self.__slots__ if name in marks.c}
        return stored | {"human": json.dumps(self.human)}


class Marker:
    """Marks items under one rubric, as it is now worded."""

    def __init__(self, suite: Suite, rubric: Rubric) -> None:
        self.version = rubric_version(rubric)
        self.reviewers = reviewers_needed(suite, rubric)
        self._rubric = rubric.name

    def mark(self, slot: int, item: str, locale: str, labels: Sequence[Label]) -> Mark:
        current = [label for label in labels if label.rubric_version == self.version]
        mark = Mark(slot, self._rubric, item, locale, set_aside=bool(labels) and not current)
        if current:
            mark.apply(current, self.reviewers)
        return mark


def labels_for(item: str, stored: Mapping[str, list[Label]]) -> list[Label]:
    """Those given for exactly this context and reference come last, and so win."""
    return [label for key in reversed(keys_that_apply(item)) for label in stored.get(key, ())]


def given_time(label: Label) -> float:
    """A calibration file is there before any sample, whenever it was first read."""
    return 0 if label.step == FROM_FILE else label.create_time


def in_dispute(labels: Mapping[str, Label]) -> bool:
    return ADJUDICATOR not in labels and len({label.label for label in labels.values()}) > 1


def _truth(labels: Mapping[str, Label]) -> str | None:
    given = [label.label for reviewer, label in labels.items() if reviewer != ADJUDICATOR]
    return human_truth(given, labels[ADJUDICATOR].label if ADJUDICATOR in labels else None)
