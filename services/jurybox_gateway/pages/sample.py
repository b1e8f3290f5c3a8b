"""Keeps a bounded selection from a stream, shared fairly among groups."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Generic, TypeVar

Group = TypeVar("Group", bound=Hashable)
Value = TypeVar("Value")


@dataclass(slots=True)
class _Share(Generic[Value]):
    # A heap of (-ticket, arrival, size, value), so that the highest ticket leaves first.
    held: list[tuple[int, int, int, Value]] = field(default_factory=list)
    size: int = 0
    lowest_ticket_dropped: float = math.inf


class FairSample(Generic[Group, Value]):
    """Holds everything until the budget is full, then drops from whichever group holds the most.

    A rare group therefore keeps all of its values, however many the common ones send. Each group
    keeps its lowest tickets: with tickets that are hashes, an even draw from the whole stream.
    """

    def __init__(self, budget: int, weight: Callable[[Group], float]) -> None:
        self._room = budget
        self._weight = weight
        self._shares: defaultdict[Group, _Share[Value]] = defaultdict(_Share)
        self._arrivals = count()

    def place_for(self, groups: Iterable[Group], ticket: int) -> Group | None:
        """The emptiest of these groups that would take the ticket. Ask before building a costly value."""
        willing = (group for group in groups if ticket < self._shares[group].lowest_ticket_dropped)
        return min(willing, key=self._load, default=None)

    def keep(self, group: Group, ticket: int, value: Value, size: int) -> None:
        share = self._shares[group]
        heapq.heappush(share.held, (-ticket, next(self._arrivals), size, value))
        share.size += size
        self._room -= size
        while self._room < 0:
            self._drop_one(max(self._shares, key=self._load))

    def __iter__(self) -> Iterator[Value]:
        return (value for share in self._shares.values() for *_, value in share.held)

    def _load(self, group: Group) -> float:
        return self._shares[group].size / self._weight(group)

    def _drop_one(self, group: Group) -> None:
        share = self._shares[group]
        negated_ticket, _, size, _ = heapq.heappop(share.held)
        share.lowest_ticket_dropped = -negated_ticket
        share.size -= size
        self._room += size
