"""A pair is judged in both orders. What the two votes come to, and what they say of the judge."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from jurybox_core.digest import digest
from jurybox_core.scale import TIE, A, B


class Orders(NamedTuple):
    """The winner when a was shown first, and when b was."""

    ab: str
    ba: str

    @property
    def conflict(self) -> bool:
        return self.ab != self.ba

    @property
    def label(self) -> str:
        """Only the same winner twice is a win."""
        return TIE if self.conflict else self.ab


def other_side(label: str) -> str:
    """The label once the pair is turned round."""
    return {A: B, B: A}.get(label, label)


def shown_turned(item: str) -> bool:
    """Whether reviewers see b first. It is as good as random, and the same wherever the pair is shown."""
    return int(digest("order", item), 16) % 2 == 1


def position_consistency(votes: Counter[Orders]) -> float | None:
    """The share of pairs with the same vote in both orders."""
    return _share(sum(count for each, count in votes.items() if not each.conflict), votes.total())


def first_position_share(votes: Counter[Orders]) -> float | None:
    """The share of choices of a winner that went to the response shown first. Without bias it is a half."""
    first = sum(count * ((each.ab == A) + (each.ba == B)) for each, count in votes.items())
    return _share(first, sum(count * (2 - each.count(TIE)) for each, count in votes.items()))


def accuracy(labelled: Iterable[tuple[str, Orders]]) -> float | None:
    """The share of votes, two for each pair, that match the reviewers' label."""
    right = [vote == truth for truth, both in labelled for vote in both]
    return _share(sum(right), len(right))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
