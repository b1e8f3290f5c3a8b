"""Knowing the labels that a judge's prompt was tuned on, from nothing but its entry in the suite."""

from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from jurybox_core.digest import digest

# All that tells the key of a pair from that of the same pair with a and b swapped.
SWAPPED = "-ba"


class Tunable(Protocol):
    @property
    def tuned_on(self) -> Collection[str]: ...


def tuned_key(item: str) -> str:
    """The same under any context, reference or pair order. The letter keeps YAML from seeing a number."""
    return "k" + digest(item.partition(".")[0].removesuffix(SWAPPED))[:11]


def tuned_keys(judges: Mapping[str, Tunable], names: Iterable[str]) -> set[str]:
    """All that any of the named judges was tuned on."""
    return {key for name in names if name in judges for key in judges[name].tuned_on}
