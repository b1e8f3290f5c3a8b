"""A rubric's options, and which of them pass."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    options: tuple[str, ...] = ("pass", "fail")
    passing: frozenset[str] = frozenset({"pass"})

    def match(self, text: str) -> str | None:
        """The option that `text` names, whatever its case and the spaces around it."""
        wanted = text.strip().casefold()
        return next((option for option in self.options if option.casefold() == wanted), None)

    def passes(self, option: str) -> bool:
        return option in self.passing

    def best(self) -> str:
        return next(option for option in self.options if option in self.passing)

    def worst(self) -> str:
        return next(option for option in reversed(self.options) if option not in self.passing)
