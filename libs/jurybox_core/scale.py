"""A rubric's options, and which of them pass."""

from collections.abc import Collection
from dataclasses import dataclass

NOT_APPLICABLE = "not_applicable"


@dataclass(frozen=True)
class Scale:
    options: tuple[str, ...] = ("pass", "fail")
    passing: frozenset[str] = frozenset({"pass"})
    # The option, if there is one, that neither passes nor fails.
    exempt: str | None = None

    def match(self, text: str) -> str | None:
        """The option that `text` names, whatever its case and the spaces around it."""
        wanted = text.strip().casefold()
        return next((option for option in self.options if option.casefold() == wanted), None)

    def passes(self, option: str) -> bool:
        return option in self.passing

    def fails(self, option: str) -> bool:
        return option not in self.passing and option != self.exempt

    def outcome(self, option: str | None) -> bool | None:
        """Whether the option passes. None for the exempt option, and for no option at all."""
        return None if option is None or option == self.exempt else option in self.passing

    def passes_and_fails(self, labels: Collection[str]) -> tuple[int, int]:
        return sum(map(self.passes, labels)), sum(map(self.fails, labels))

    def best(self) -> str:
        return next(option for option in self.options if option in self.passing)

    def worst(self) -> str:
        return next(option for option in reversed(self.options) if self.fails(option))


CLAIM_SCALE = Scale(("pass", "fail", NOT_APPLICABLE), exempt=NOT_APPLICABLE)
A, B, TIE = "a", "b", "tie"
# With b passing and a tie exempt, a pass rate is b's share of the wins.
PAIR_SCALE = Scale((A, B, TIE), frozenset({B}), exempt=TIE)
