"""What the queues, their reasons and a rubric's options are called on the screen."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from jurybox.phrases import counted
from jurybox.suite.scopes import task_for
from jurybox_proto import review_pb2 as review
from jurybox_proto.suite_pb2 import Rubric

SECONDS_FOR_AN_ITEM = 30
_BLANK_LINES = re.compile(r"\n\s*\n")
_LEADING_NUMBER = re.compile(r"[0-9]+")


class QueueWords(NamedTuple):
    title: str
    purpose: str


class Option(NamedTuple):
    label: str
    title: str
    key: str
    description: str
    anchors: list[str]


QUEUES = {
    review.QUEUE_KIND_SAMPLE: QueueWords(
        "Label responses", "Your labels show which automatic judges can be trusted with the rest."
    ),
    review.QUEUE_KIND_ADJUDICATION: QueueWords(
        "Settle disagreements", "Reviewers labelled these differently. Your label decides."
    ),
    review.QUEUE_KIND_REVIEW: QueueWords(
        "Review open items", "These need a person’s decision. The most important come first."
    ),
}
NO_QUEUE = QueueWords("Labelling", "")
REASONS = {
    # It keeps the jury's verdict back: the reviewer may meet the item again in the sample.
    review.REVIEW_REASON_VETO_FAILURE: "This rule can stop a release, so a person decides and says why.",
    review.REVIEW_REASON_VETO_UNDECIDED: "This rule can stop a release, and the item is still undecided.",
    review.REVIEW_REASON_CRITICAL: "This case is marked as critical, so a person checks it.",
    review.REVIEW_REASON_SPLIT: "The judges reached no majority.",
    review.REVIEW_REASON_UNSCORED: "No judge gave a usable vote.",
    review.REVIEW_REASON_CONFLICT: "A judge chose another winner when the two responses changed places.",
    review.REVIEW_REASON_WITHHELD: "No judge is trusted with this rubric yet, so people decide.",
    review.REVIEW_REASON_DISAGREEMENT: "The judges did not all agree.",
    review.REVIEW_REASON_CHANGED: "Two versions answered this differently, and the release depends on it.",
}


def spoken(name: str) -> str:
    """A rubric's or an option's name as words: "not_applicable" is "Not applicable"."""
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def closed_up(passage: str) -> str:
    """Documents are often full of blank lines, which would push their words out of view."""
    return _BLANK_LINES.sub("\n\n", passage)


def options(rubric: Rubric) -> list[Option]:
    return [
        Option(
            label,
            spoken(label),
            key,
            rubric.descriptions.get(label, ""),
            [anchor.example for anchor in rubric.anchors if anchor.option == label],
        )
        for label, key in zip(rubric.options, keys(rubric.options), strict=True)
    ]


def keys(labels: Sequence[str]) -> list[str]:
    """By place, from 1 to 9. A scale of numbers keeps its own, or the key 1 would give the best score, 5."""
    numbers = [found[0] for label in labels if (found := _LEADING_NUMBER.match(label))]
    if len(numbers) > 1 and len(set(numbers)) == len(numbers):
        wanted = [found[0] if (found := _LEADING_NUMBER.match(label)) else "" for label in labels]
    else:
        wanted = [str(place) for place in range(1, len(labels) + 1)]
    return [key if len(key) == 1 else "" for key in wanted]


def time_for(items: int) -> str:
    minutes = math.ceil(items * SECONDS_FOR_AN_ITEM / 60)
    if minutes >= 90:
        return f"about {counted(round(minutes / 60), 'hour')}"
    return f"about {counted(minutes if minutes < 10 else 5 * round(minutes / 5), 'minute')}"


def task(item: review.Assignment) -> str:
    return task_for(item.rubric.scope, item.record)
