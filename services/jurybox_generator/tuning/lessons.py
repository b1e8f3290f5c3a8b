"""What the writer is shown of the learning part. Nothing here ever holds a held-out label."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from jurybox_core.digest import digest
from jurybox_generator.tuning.examples import Example
from jurybox_proto.item_pb2 import Vote
from jurybox_proto.review_pb2 import GivenLabel
from jurybox_runtime.judges.subject import Subject

MISTAKES_SHOWN = 12
SUCCESSES_SHOWN = 4
ITEM_CHARACTERS = 4000
NOTE_CHARACTERS = 600
NOTES_SHOWN = 3


@dataclass(frozen=True)
class Lesson:
    material: str
    label: str
    notes: list[str]
    vote: str
    reason: str


def lessons(
    tried: Sequence[tuple[Example, Subject, Vote]], notes: Mapping[str, list[GivenLabel]], number: int
) -> list[Lesson]:
    """Some mistakes and a few successes, of every label in turn. Each round's `number` brings others.

    Those with notes come first, since a note says why.
    """
    by_kind: dict[bool, dict[str, list[Lesson]]] = {True: defaultdict(list), False: defaultdict(list)}
    for example, subject, vote in sorted(
        tried, key=lambda each: (each[0].item not in notes, digest(str(number), each[0].item))
    ):
        said = [
            f"({given.label}) {_clipped(given.note, NOTE_CHARACTERS)}"
            for given in notes.get(example.item, [])[:NOTES_SHOWN]
        ]
        material = _clipped(subject.material.text, ITEM_CHARACTERS)
        lesson = Lesson(material, example.label, said, vote.label, _clipped(vote.reason, NOTE_CHARACTERS))
        if vote.label:
            by_kind[vote.label == example.label][example.label].append(lesson)
    mistakes, successes = (
        list(filter(None, chain(*zip_longest(*by_kind[right].values())))) for right in (False, True)
    )
    return mistakes[:MISTAKES_SHOWN] + successes[:SUCCESSES_SHOWN]


def _clipped(text: str, most: int) -> str:
    """The middle goes, since the question is at the start and the response at the end."""
    return text if len(text) <= most else f"{text[: most // 3]}\n[…]\n{text[-2 * most // 3 :]}"
