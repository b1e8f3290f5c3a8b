"""How well a jury sees a real drop, and whether this release's own labels still bear that out."""

from jurybox.suite.settled import PAIRWISE
from jurybox_aggregator.trials import Trial
from jurybox_core.agreement import PassFailTable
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
    discredited = False
    if trial.contradicted:
        now = trial.jury_record(fresh=True)
        discredited = standing(scale, *now, trial.rules).objection is not None
        truths, verdicts = (truths, verdicts) if discredited else now
    if trial.rubric.mode == PAIRWISE:
        winners, seen = (list(map(scale.outcome, labels)) for labels in (truths, verdicts))
        return Sight.of_pair_jury(winners, seen), discredited
    return Sight.of_jury(PassFailTable.of(scale, truths, verdicts)), discredited
