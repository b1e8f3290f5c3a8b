"""How well a jury sees a real drop, and whether this release's own labels still bear that out."""

from itertools import compress

from jurybox.suite.settled import PAIRWISE
from jurybox_aggregator.trials import Trial
from jurybox_core.agreement import PassFailTable
from jurybox_core.drift import contradicts
from jurybox_core.gate import jury_verdicts, standing
from jurybox_core.power import Sight


def jury_sight(trial: Trial) -> tuple[Sight, bool]:
    """Its sight, and whether it is discredited.

    A jury that fresh labels contradict goes back to the gate with those labels alone.
    """
    panel, scale = trial.gate.panel, trial.scale
    if not panel:
        return Sight(), False
    truths = trial.origins.fair_to(panel, trial.truths)
    verdicts = trial.origins.fair_to(panel, jury_verdicts(trial.votes, panel))
    fresh = [mark.random for mark in trial.origins.fair_to(panel, trial.tested)]
    now, known = (
        (list(compress(truths, chosen)), list(compress(verdicts, chosen)))
        for chosen in (fresh, [not each for each in fresh])
    )
    discredited = False
    if contradicts(PassFailTable.of(scale, *now), PassFailTable.of(scale, *known)):
        discredited = standing(scale, *now, trial.rules).objection is not None
        truths, verdicts = (truths, verdicts) if discredited else now
    if trial.rubric.mode == PAIRWISE:
        winners, seen = (list(map(scale.outcome, labels)) for labels in (truths, verdicts))
        return Sight.of_pair_jury(winners, seen), discredited
    return Sight.of_jury(PassFailTable.of(scale, truths, verdicts)), discredited
