"""What a team asks of a version, and the reasons why that may not hold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

RUBRIC, PAIRS, CHECK = "rubric", "pairs", "check"
NO_LOCALE, ALL_LOCALES = "und", "all"
LARGEST_UNSEEN_DROP = 0.25


class Decision(StrEnum):
    SHIP = "ship"
    BLOCK = "block"
    REVIEW = "review"


@dataclass(frozen=True)
class Reason:
    effect: Decision
    kind: str
    text: str
    needs_labels: bool = False


class Subject(NamedTuple):
    """A rubric, a rubric of pairs or a check, in one locale."""

    kind: str
    name: str
    locale: str = NO_LOCALE

    def __str__(self) -> str:
        noun = CHECK if self.kind == CHECK else RUBRIC
        where = {NO_LOCALE: "", ALL_LOCALES: " over all locales"}.get(self.locale, f" in {self.locale}")
        return f"the {noun} {self.name}{where}"


@dataclass(frozen=True)
class Rule:
    rubric: str = ""
    check: str = ""
    locale: str = ""
    min_pass_rate: float | None = None
    min_improvement: float | None = None
    min_win_rate: float | None = None
    tolerated_drop: float | None = None

    def covers(self, subject: Subject) -> bool:
        """A rule that names nothing is for every rubric. One for "de" is for "de-CH" too."""
        if self.locale and not f"{subject.locale}-".startswith(f"{self.locale}-"):
            return False
        if subject.kind == CHECK:
            return self.check == subject.name
        return not self.check and self.rubric in ("", subject.name)


@dataclass(frozen=True)
class Policy:
    rules: tuple[Rule, ...] = ()
    jury_vetoes_block: bool = False
    max_usd_per_case: float | None = None
    max_p95_latency_ms: float | None = None
    # Whether it is enough that all locales together could catch a large drop.
    pool_locales: bool = False

    def tolerated_drop(self, subject: Subject) -> float:
        given = [rule.tolerated_drop for rule in self.rules if rule.covers(subject)]
        return next((drop for drop in reversed(given) if drop is not None), 0)


def minimum_reasons(policy: Policy, rates: Mapping[Subject, float | None]) -> Iterator[Reason]:
    """Hold each pass rate to its minimums. None is a rate that cannot be trusted yet."""
    for subject, rate in rates.items():
        minimums = [rule.min_pass_rate for rule in policy.rules if rule.covers(subject)]
        if subject.kind != PAIRS and (least := max(filter(None, minimums), default=0)):
            yield from short_of(least, rate, f"The pass rate of {subject}")


def short_of(least: float, rate: float | None, what: str) -> Iterator[Reason]:
    if rate is None:
        yield Reason(Decision.REVIEW, "minimum", f"{what} is not measured, and must be {percent(least)}.")
    elif round(rate - least, 9) < 0:
        text = f"{what} is {percent(rate)}, below the minimum of {percent(least)}."
        yield Reason(Decision.BLOCK, "minimum", text)


def percent(share: float) -> str:
    return f"{round(share * 100, 1):g}%"


def points(share: float) -> str:
    size = round(share * 100, 1)
    return f"{size:zg} point{'s' * (size != 1)}"
