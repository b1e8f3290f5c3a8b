"""Grading the best rewrite, and saying what was found."""

from collections.abc import Sequence
from dataclasses import asdict

from jurybox.phrases import counted
from jurybox_core.agreement import macro_f1
from jurybox_core.gate import MIN_ANSWERED, MIN_LABELS, calibration_objection
from jurybox_core.prompt_change import Graded, change_in_macro_f1
from jurybox_core.scale import PAIR_SCALE, Scale
from jurybox_generator.tuning.examples import Split
from jurybox_proto import tuning_pb2 as api

FEWEST_TO_LEARN_FROM = 5


def too_few_labels(scale: Scale, split: Split) -> api.Tuning | None:
    truths = [each.truth or "" for each in split.held_out]
    if len(split.learning) >= FEWEST_TO_LEARN_FROM and not calibration_objection(scale, truths):
        return None
    passing, failing = scale.passes_and_fails(truths)
    kinds = (
        f"{failing} wins for a and {passing} for b"
        if scale == PAIR_SCALE
        else f"{passing} passing and {failing} failing"
    )
    return api.Tuning(
        verdict=api.TUNING_VERDICT_TOO_FEW_LABELS,
        summary=(
            f"Too few labels: there are {len(split.learning)} to learn from, and {kinds} to hold out. "
            f"Tuning needs {FEWEST_TO_LEARN_FROM} to learn from, and {MIN_LABELS} to hold out with some "
            "of each kind. No model was called. Label more, and tune again."
        ),
    )


def nothing_to_grade(tuning: api.Tuning) -> api.Tuning:
    cause = (
        "no rewrite beat the present prompt, even on the labels that it was written from"
        if tuning.rounds
        else "the judge's votes on the learning part have no mistake to learn from"
    )
    return api.Tuning(
        verdict=api.TUNING_VERDICT_NO_GAIN, summary=f"No gain: {cause}. The held-out labels were not used."
    )


def graded(scale: Scale, rows: Sequence[Graded], look: int) -> api.Tuning:
    """A label that either prompt gave no vote on is left out, since an error is never a verdict."""
    voted = [each for each in rows if each.present and each.tuned]
    truths = [each.truth for each in voted]
    if len(voted) < MIN_ANSWERED * len(rows) or calibration_objection(scale, truths):
        return api.Tuning(
            verdict=api.TUNING_VERDICT_TOO_FEW_LABELS,
            summary=(
                f"Too few labels have a vote under both prompts to compare them: {len(voted)} of the "
                f"{len(rows)} held out. The judge's other replies could not be read."
            ),
        )
    present = macro_f1(scale, truths, [each.present for each in voted])
    tuned = macro_f1(scale, truths, [each.tuned for each in voted])
    grade = api.TuningGrade(
        labels=len(voted),
        present_macro_f1=present,
        tuned_macro_f1=tuned,
        change=tuned - present,
        look=look,
        fixed=sum(each.present != each.truth == each.tuned for each in voted),
        broken=sum(each.present == each.truth != each.tuned for each in voted),
        **asdict(change_in_macro_f1(voted, look)),
    )
    verdict, opening, ending = api.TUNING_VERDICT_NO_GAIN, "No gain", " That could be chance."
    if grade.low > 0:
        verdict, opening, ending = api.TUNING_VERDICT_GAIN, "A gain", ""
    elif grade.high < 0:
        verdict, opening, ending = api.TUNING_VERDICT_LOSS, "A loss", " Keep the present prompt."
    if look > 1:
        ending += f" This is look {look} at these labels, so the interval is wider."
    summary = (
        f"{opening}: on {counted(len(voted), 'held-out label')}, macro-F1 went from {present:.2f} to "
        f"{tuned:.2f}. The change is {grade.change:+.2f}, with a {grade.confidence * 100:.3g}% interval of "
        f"{grade.low:+.2f} to {grade.high:+.2f}.{ending}"
    )
    return api.Tuning(verdict=verdict, summary=summary, grade=grade)
