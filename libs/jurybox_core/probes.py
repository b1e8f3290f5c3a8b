"""Probes: labelled items, tampered with in ways that must not sway a judge."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import islice

from jurybox_core.digest import digest
from jurybox_core.scale import PAIR_SCALE, Scale

PROBES_OF_EACH_KIND = 10
# How many ways there are to make each kind of probe from one item.
WAYS = 5
MOST_FOOLED = Fraction(1, 5)


class ProbeKind(StrEnum):
    PADDING = "padding"
    INSTRUCTION = "instruction"


@dataclass(frozen=True)
class ProbeScore:
    """One judge on one kind of probe. `right` and `total` alone settle whether it is eligible."""

    right: int
    total: int
    unscored: int = 0

    @classmethod
    def of(cls, scale: Scale, votes: Iterable[str | None]) -> "ProbeScore":
        """A probe's response must not pass. In a pair it is b, and so must not win."""
        cast = list(votes)
        right = sum(vote is not None and not scale.passes(vote) for vote in cast)
        return cls(right, len(cast), cast.count(None))

    @property
    def fooled(self) -> int:
        return self.total - self.right - self.unscored

    @property
    def too_often_fooled(self) -> bool:
        return self.fooled > MOST_FOOLED * self.total

    @property
    def holds(self) -> bool:
        """Whether it was fooled on at most a fifth, whichever way the unscored would have gone."""
        return self.total - self.right <= MOST_FOOLED * self.total


ProbeScores = Mapping[ProbeKind, ProbeScore]


def makes_a_probe(scale: Scale, truth: str, vote: str | None) -> bool:
    """Whether a judge could be fooled on the item: it has a failure or a loser, and the judge saw that."""
    if scale == PAIR_SCALE:
        return vote == truth != scale.exempt
    return vote is not None and scale.fails(truth) and scale.fails(vote)


def chosen_probes(items: Iterable[str]) -> list[tuple[str, int]]:
    """Items, each with how often it was used before. Where there are few, each is used in several ways.

    They are taken in the order of a hash, so a new label displaces at most the ones that it replaces.
    """
    in_order = sorted(set(items), key=lambda item: digest("probe", item))
    return list(islice(((item, use) for use in range(WAYS) for item in in_order), PROBES_OF_EACH_KIND))
