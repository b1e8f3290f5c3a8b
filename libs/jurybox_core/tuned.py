"""Knowing the labels that a judge's prompt was tuned on, from nothing but its entry in the suite."""

from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from jurybox_core.digest import digest


class Tunable(Protocol):
    @property
    def tuned_on(self) -> Collection[str]: ...


def tuned_key(item: str) -> str:
    """The same for an exchange under any context or reference. The letter keeps YAML from seeing a number."""
    return "k" + digest(item.partition(".")[0])[:11]


def tuned_keys(judges: Mapping[str, Tunable], names: Iterable[str]) -> set[str]:
    """All that any of the named judges was tuned on."""
    return {key for name in names if name in judges for key in judges[name].tuned_on}
