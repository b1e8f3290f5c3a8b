"""Which judges have earned the right to score, and which of them sit on the jury."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from itertools import compress
from typing import Protocol, TypeVar

from jurybox_core.agreement import Agreement, PassFailTable, agreement, macro_f1
from jurybox_core.jury import majority
from jurybox_core.probes import ProbeScores
from jurybox_core.rates import design_effect
from jurybox_core.scale import Scale
from jurybox_core.steps import SIGNIFICANCE, Looks, take_looks
from jurybox_core.tuned import Tunable, tuned_key

MIN_LABELS = 10
MIN_ANSWERED = 0.9
PANEL_SIZES = (1, 3, 5)
# With this many of each kind, a judge that is right nine times in ten usually beats chance.
ENOUGH_OF_EACH_KIND = 5
MOST_LABELS_TO_ASK_FOR = 500

T = TypeVar("T")
Votes = Mapping[str, Sequence[str | None]]


@dataclass(frozen=True)
class Rules:
    min_macro_f1: float = 0.5
    paper: bool = False


@dataclass(frozen=True)
class Origins:
    """How the labels of a calibration set came about. By default, all at once and unprompted."""

    # For each label, the first look at the judges that it was there for. None in an unfinished step.
    looks: Sequence[int | None] | None = None
    # For each judge, the indexes of labels that were given in sight of its own model's suggestion.
    suggested: Mapping[str, Collection[int]] = field(default_factory=dict)
    # For each judge, the indexes of labels that its prompt was tuned on.
    tuned: Mapping[str, Collection[int]] = field(default_factory=dict)
    # For each label, the conversation that its item is one turn of, if any.
    conversations: Sequence[str | None] = ()

    def fair_to(self, judges: Collection[str], values: Sequence[T]) -> list[T]:
        """The entries for labels that none of those judges suggested or was tuned on."""
        causes = self.suggested, self.tuned
        left_out = {index for cause in causes for judge in judges for index in cause.get(judge, ())}
        return [value for index, value in enumerate(values) if index not in left_out]


AT_ONCE = Origins()


class _Labelled(Protocol):
    item: str
    look: int | None
    suggested_by: str


def origins_of(
    labelled: Sequence[_Labelled], models: Mapping[str, str], judges: Mapping[str, Tunable]
) -> Origins:
    """`models` has each judge's model, and `suggested_by` names models, one to a line."""
    suggested = {
        judge: [index for index, each in enumerate(labelled) if model in each.suggested_by.splitlines()]
        for judge, model in models.items()
    }
    tuned_on = {name: set(judge.tuned_on) for name, judge in judges.items() if judge.tuned_on}
    tuned = {
        judge: [index for index, each in enumerate(labelled) if tuned_key(each.item) in keys]
        for judge, keys in tuned_on.items()
    }
    return Origins([each.look for each in labelled], suggested, tuned)


class Objection(Enum):
    """Why a judge is not eligible."""

    TOO_FEW_LABELS = auto()
    NO_FAILING_LABELS = auto()
    NO_PASSING_LABELS = auto()
    TOO_FEW_ANSWERS = auto()
    LOW_MACRO_F1 = auto()
    NO_BETTER_THAN_CHANCE = auto()
    STEP_UNFINISHED = auto()
    FOOLED = auto()
    PROBES_UNANSWERED = auto()


@dataclass(frozen=True)
class Standing:
    agreement: Agreement | None
    objection: Objection | None
    looks: Looks = field(default_factory=lambda: take_looks(()))

    @property
    def macro_f1(self) -> float:
        return self.agreement.macro_f1 if self.agreement else -1


@dataclass(frozen=True)
class Gate:
    """The outcome for one rubric and locale. Judges are in order of macro-F1."""

    standings: dict[str, Standing]
    eligible: list[str]
    panel: list[str]


def gate(
    scale: Scale,
    truths: Sequence[str],
    votes: Votes,
    rules: Rules,
    origins: Origins = AT_ONCE,
    probes: Mapping[str, ProbeScores] | None = None,
) -> Gate:
    """Test each judge's `votes` against the calibration set's `truths`, and seat the panel.

    `probes` has the scores of the judges that were probed. The paper's gate takes no notice of them.
    """
    standings = {}
    for judge, cast in votes.items():
        fair = partial(origins.fair_to, [judge])
        standings[judge] = standing(
            scale,
            fair(truths),
            fair(cast),
            rules,
            origins.looks and fair(origins.looks),
            fair(origins.conversations),
        )
        if probes and not (rules.paper or standings[judge].objection):
            standings[judge] = replace(standings[judge], objection=_probe_objection(probes.get(judge, {})))
    # Names break ties, so that the order in which a suite lists its judges never matters.
    ranked = sorted(standings, key=lambda judge: (-standings[judge].macro_f1, judge))
    eligible = [judge for judge in ranked if standings[judge].objection is None]
    fair_votes = {judge: origins.fair_to(eligible, votes[judge]) for judge in eligible}
    panel = (
        eligible
        if rules.paper
        else _best_panel(scale, origins.fair_to(eligible, truths), fair_votes, eligible)
    )
    return Gate({judge: standings[judge] for judge in ranked}, eligible, panel)


def standing(
    scale: Scale,
    truths: Sequence[str],
    votes: Sequence[str | None],
    rules: Rules,
    looks: Sequence[int | None] | None = None,
    conversations: Sequence[str | None] = (),
) -> Standing:
    """A judge needs a usable calibration set, votes on 90% of it, a macro-F1 above the threshold, and
    to beat chance at 5%, both now and at the end of some step. The paper asks only for the macro-F1.

    Against chance, the turns of one conversation count as one case.
    """
    overlap = design_effect(len(truths), Counter(filter(None, conversations)).values())
    if measured := agreement(scale, truths, votes):
        measured = replace(measured, table=replace(measured.table, overlap=overlap))
    if (unusable := calibration_objection(scale, truths)) and not (rules.paper and truths):
        return Standing(measured, unusable)
    if measured is None or (not rules.paper and measured.answered / len(truths) < MIN_ANSWERED):
        return Standing(measured, Objection.TOO_FEW_ANSWERS)
    if measured.macro_f1 <= rules.min_macro_f1:
        return Standing(measured, Objection.LOW_MACRO_F1)
    if rules.paper:
        return Standing(measured, None)
    looks = looks or [0] * len(truths)
    taken = take_looks(
        replace(table, overlap=overlap) for table in _growing_record(scale, truths, votes, looks)
    )
    p_value = round(measured.table.p_value(), 12)
    if taken.beat_chance and p_value <= SIGNIFICANCE:
        return Standing(measured, None, taken)
    hopeful = None in looks and p_value <= taken.next_level
    return Standing(
        measured, Objection.STEP_UNFINISHED if hopeful else Objection.NO_BETTER_THAN_CHANCE, taken
    )


def _probe_objection(scores: ProbeScores) -> Objection | None:
    if any(score.too_often_fooled for score in scores.values()):
        return Objection.FOOLED
    return None if all(score.holds for score in scores.values()) else Objection.PROBES_UNANSWERED


def _growing_record(
    scale: Scale, truths: Sequence[str], votes: Sequence[str | None], looks: Sequence[int | None]
) -> Iterator[PassFailTable]:
    """The judge's record at each look that had labels enough to test it on."""
    for last in sorted({look for look in looks if look is not None}):
        there = [look is not None and look <= last for look in looks]
        if not calibration_objection(scale, list(compress(truths, there))):
            yield PassFailTable.of(scale, compress(truths, there), compress(votes, there))


def calibration_objection(scale: Scale, truths: Sequence[str]) -> Objection | None:
    """What keeps these labels from testing any judge."""
    passing, failing = scale.passes_and_fails(truths)
    if passing + failing < MIN_LABELS:
        return Objection.TOO_FEW_LABELS
    if not failing:
        return Objection.NO_FAILING_LABELS
    return None if passing else Objection.NO_PASSING_LABELS


def jury_verdicts(votes: Votes, panel: Sequence[str]) -> list[str | None]:
    return [majority(cast) for cast in zip(*(votes[judge] for judge in panel), strict=True)]


def _best_panel(scale: Scale, truths: Sequence[str], votes: Votes, ranked: list[str]) -> list[str]:
    """The best 1, 3 or 5 judges, whichever votes best on the calibration set, the larger on a tie."""
    panels = [ranked[:size] for size in PANEL_SIZES if size <= len(ranked)]
    if len(panels) < 2 or not truths:
        return ranked[:1]
    return max(panels, key=lambda panel: (macro_f1(scale, truths, jury_verdicts(votes, panel)), len(panel)))


def labels_to_settle(scale: Scale, truths: Sequence[str], outcome: Gate) -> int | None:
    """About how many more labels would let a judge in, or None if more labels would not help.

    An unusable set needs its missing kinds. A judge that may only have been lucky needs as many
    labels as would make its present record significant.
    """
    if calibration_objection(scale, truths):
        kinds = scale.passes_and_fails(truths)
        lacking = sum(max(0, ENOUGH_OF_EACH_KIND - kind) for kind in kinds)
        return max(MIN_LABELS - sum(kinds), lacking)
    hopefuls = [
        (judge.agreement.table, judge.looks.next_level)
        for judge in outcome.standings.values()
        if judge.agreement and judge.objection is Objection.NO_BETTER_THAN_CHANCE
    ]
    step = max(5, math.ceil(len(truths) / 50) * 5)
    for more in range(step, MOST_LABELS_TO_ASK_FOR + 1, step):
        if any(table.p_value(growth=1 + more / len(truths)) <= level for table, level in hopefuls):
            return more
    return None
