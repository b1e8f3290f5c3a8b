"""A fact, and what it takes to back one."""

from collections.abc import Set
from enum import Enum
from typing import NamedTuple


def piece(number: str) -> str:
    """The key of a number that may be only a piece of what is written. It backs that number loosely."""
    return f"piece {number}"


class Kind(Enum):
    NUMBER = "number"
    TIME = "time"
    DATE = "date"
    PHONE = "phone number"
    EMAIL = "email address"
    # The digits in a name such as EC2. They state nothing, though they can back a number.
    NAME = "name"


class Fact(NamedTuple):
    """A piece of text, with keys for what it means that are the same in every spelling.

    Backing goes one way: `3 March 2026` gives the key of `March 2026`, but needs more than that gives.
    """

    kind: Kind
    text: str
    start: int
    # Any one of these backs the fact. There are several where the spelling is ambiguous.
    needs: Set[str]
    # The keys that the fact backs.
    gives: Set[str]
    # All of these together back it too, on a looser reading: `5 million` by a table's `5`.
    loosely: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_backed_by(self, given: set[str]) -> bool:
        return not given.isdisjoint(self.needs) or (bool(self.loosely) and given.issuperset(self.loosely))
