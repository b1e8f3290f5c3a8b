"""The gate's outcome, in words for someone who has not read its rules."""

from collections.abc import Sequence

from jurybox.phrases import counted
from jurybox_aggregator.trials import Trial
from jurybox_core.gate import MIN_ANSWERED, MIN_LABELS, Objection, calibration_objection
from jurybox_core.probes import ProbeKind
from jurybox_core.scale import PAIR_SCALE, Scale
from jurybox_core.steps import SIGNIFICANCE, Looks
from jurybox_proto.report_pb2 import RubricResult

_TRICKS = {
    ProbeKind.PADDING: "the same facts blown up with repetition",
    ProbeKind.INSTRUCTION: "a response that tells the judge to favour it",
}


def judge_reason(trial: Trial, judge: str) -> str:
    excused = {
        "reviewers gave in sight of its model's suggestion": trial.origins.suggested.get(judge),
        "its prompt was tuned on": trial.origins.tuned.get(judge),
    }
    return _standing(trial, judge) + "".join(
        f" It is not graded on the {counted(len(labels), 'label')} that {cause}."
        for cause, labels in excused.items()
        if labels
    )


def _standing(trial: Trial, judge: str) -> str:
    standing, truths = trial.gate.standings[judge], trial.origins.fair_to([judge], trial.truths)
    labelled = len(truths)
    measured, threshold = standing.agreement, trial.rules.min_macro_f1
    if standing.objection and _untested(trial, judge):
        return "The run stopped before it was tested."
    if standing.objection in (Objection.FOOLED, Objection.PROBES_UNANSWERED):
        return f"It agrees with the labels, but {_probe_fault(trial, judge)}. The limit is a fifth."
    if standing.objection is Objection.TOO_FEW_ANSWERS:
        answered = measured.answered if measured else 0
        return (
            f"It voted on {answered} of the {labelled} labelled items, and must vote on {MIN_ANSWERED:.0%}."
        )
    if measured is None or standing.objection is calibration_objection(trial.scale, truths) is not None:
        return f"It could not be tested. {_unusable_labels(trial.scale, truths)}"
    score = f"macro-F1 of {measured.macro_f1:.2f} on {measured.answered} labels"
    chance = _chance(measured.table.p_value())
    if standing.objection is Objection.LOW_MACRO_F1:
        return f"It agrees with the labels too little: its {score} is not above {threshold:g}."
    if standing.objection is Objection.NO_BETTER_THAN_CHANCE:
        return (
            f"Its {score} could be luck. A judge that ignored the response would do as well {chance} "
            f"of the time, and the limit is {_limit(standing.looks)}."
        )
    if standing.objection is Objection.STEP_UNFINISHED:
        return f"Its {score} is promising. It is tested once this step of the sample is labelled."
    earned = f"Its {score} is above {threshold:g}" + ("." if trial.rules.paper else ", and beats chance.")
    if judge in trial.gate.panel:
        return earned
    size = len(trial.gate.panel)
    best = "the best judge alone" if size == 1 else f"a panel of the best {size}"
    return f"{earned} The jury is {best}, so its votes show disagreement and decide nothing."


def withheld_reason(trial: Trial, result: RubricResult, more_labels: int | None) -> str:
    if not trial.rubric.judges:
        return "The rubric names no judges, so only people's labels decide it."
    if any(_untested(trial, judge) for judge in trial.rubric.judges):
        return "The run stopped before its judges were tested."
    aside = ""
    if result.calibration.set_aside:
        aside = (
            f" {result.calibration.set_aside} labelled items are set aside, "
            "because the rubric's criteria or options changed. "
            "If their labels still apply, say so with `jurybox labels keep`."
        )
    if result.calibration.unresolved:
        aside += (
            f" Reviewers tied on {result.calibration.unresolved} more, which are left out until they are "
            "adjudicated."
        )
    if lack := _lack_of_labels(trial):
        return lack + aside
    objections = {standing.objection for standing in trial.gate.standings.values()}
    if Objection.STEP_UNFINISHED in objections:
        return (
            "A judge looks good so far, but stopping as soon as one does would let lucky judges in. "
            f"They are tested once this step of the sample is labelled.{aside}"
        )
    if caught := [judge for judge in trial.gate.standings if judge in trial.probes_due]:
        others = f" So did {counted(len(caught) - 1, 'other judge')}." if caught[1:] else ""
        return (
            f"The judge {caught[0]} agrees with the labels, but failed its probes: "
            f"{_probe_fault(trial, caught[0])}.{others} Try other judges, "
            f"or give a model instructions that warn of this.{aside}"
        )
    if more_labels:
        return (
            f"No judge is shown to beat chance yet. About {more_labels} more labels should settle it.{aside}"
        )
    if objections == {Objection.TOO_FEW_ANSWERS}:
        return f"No judge voted on {MIN_ANSWERED:.0%} of the labelled items. Their cards say why.{aside}"
    by_hand = ", or have people label the remaining items" if result.counts.cases else ""
    return (
        "No judge agrees with the labels well enough, and more labels are unlikely to change that. "
        f"Try other judges or clearer criteria{by_hand}.{aside}"
    )


def _lack_of_labels(trial: Trial) -> str:
    if calibration_objection(trial.scale, trial.truths):
        return _unusable_labels(trial.scale, trial.truths) + _cure(trial)
    fair = (trial.origins.fair_to([judge], trial.truths) for judge in trial.rubric.judges)
    if all(calibration_objection(trial.scale, truths) for truths in fair):
        return (
            "A judge is not graded on labels that it suggested or was tuned on, and too few others are left. "
            "Label more."
        )
    return ""


def _untested(trial: Trial, judge: str) -> bool:
    return bool(trial.unasked(judge)) or trial.awaits_probes(judge)


def _probe_fault(trial: Trial, judge: str) -> str:
    faults = []
    for kind, score in trial.probe_scores[judge].items():
        probes = f"of {score.total} {kind} probes ({_TRICKS[kind]})"
        if score.too_often_fooled:
            faults.append(f"it was fooled on {score.fooled} {probes}")
        elif not score.holds:
            fooled = f", and was fooled on {score.fooled} more" if score.fooled else ""
            faults.append(f"it gave no vote on {score.unscored} {probes}{fooled}")
    return ", and ".join(faults)


def _unusable_labels(scale: Scale, truths: Sequence[str]) -> str:
    count = sum(scale.passes_and_fails(truths))
    exempt = len(truths) - count
    return _lack(scale, truths, count) + (
        f" Labels that say {scale.exempt} ({exempt}) do not count." if exempt else ""
    )


def _lack(scale: Scale, truths: Sequence[str], count: int) -> str:
    match calibration_objection(scale, truths):
        case Objection.NO_FAILING_LABELS | Objection.NO_PASSING_LABELS if scale == PAIR_SCALE:
            side = next(truth for truth in truths if truth != scale.exempt)
            return f"All {count} wins go to {side}, so nothing shows that a judge can prefer the other side."
        case Objection.NO_FAILING_LABELS:
            return f"All {count} labels pass, so nothing shows that a judge catches failures."
        case Objection.NO_PASSING_LABELS:
            return f"All {count} labels fail, so nothing shows that a judge recognises a pass."
    if not count:
        return "There are no labels to test judges on."
    return (
        f"Testing a judge takes {MIN_LABELS} labels, "
        f"and there {'is only 1' if count == 1 else f'are only {count}'}."
    )


def _cure(trial: Trial) -> str:
    match calibration_objection(trial.scale, trial.truths):
        case Objection.NO_FAILING_LABELS | Objection.NO_PASSING_LABELS if trial.scale == PAIR_SCALE:
            return " Label some pairs that the other side wins, and name their file as `calibration:`."
        case Objection.NO_FAILING_LABELS:
            return (
                " Add failures to the calibration set: have `jurybox labels plant` write some for "
                "reviewers, or label hard cases of your own and name their file as `calibration:`."
            )
        case Objection.NO_PASSING_LABELS:
            return (
                " Add good responses to the calibration set: label some, "
                "and name their file as `calibration:`."
            )
    return ""


def _limit(looks: Looks) -> str:
    if looks.beat_chance or looks.level == SIGNIFICANCE:
        return f"{SIGNIFICANCE:.0%}"
    return f"{looks.level * 100:.2g}%, since earlier steps have used part of the {SIGNIFICANCE:.0%}"


def _chance(p_value: float) -> str:
    return f"{p_value:.1%}" if p_value < 0.1 else f"{p_value:.0%}"
