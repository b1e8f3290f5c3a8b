"""What a reader should know before trusting a report's figures."""

from collections.abc import Iterator

from jurybox.phrases import word_for
from jurybox.suite.settled import CLAIMS, PAIRWISE
from jurybox_aggregator.census import NO_CONTEXT, Census
from jurybox_aggregator.trials import Trials
from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.item_pb2 import FailureCause
from jurybox_proto.report_pb2 import Report
from jurybox_proto.run_pb2 import RunSpec

# The reviewer's name under which a file gives labels that a model made.
MODEL_LABELLED = "model-labelled"


def notes(spec: RunSpec, plan: Plan, report: Report, census: Census, trials: Trials) -> Iterator[str]:
    yield from _label_notes(spec, report, trials)
    if any(rubric.method == "error_rates" for rubric in report.rubrics):
        yield (
            "Where this run has few or no random labels of its own, rates are corrected with the jury's "
            "error rates on the calibration set. That assumes the jury errs as often here."
        )
    if report.gate == "paper":
        yield (
            "The gate is the paper's: macro-F1 alone, which a judge can pass by luck, "
            "and every eligible judge seated."
        )
    if census.causes:
        causes = ", ".join(
            f"{count} {word_for(FailureCause, cause)}" for cause, count in sorted(census.causes.items())
        )
        yield (
            f"The target gave no response to {census.causes.total()} of the cases ({causes}), left unscored."
        )
    target = spec.suite.targets.get(spec.target)
    if target and target.http.context and census.context_sources.keys() == {NO_CONTEXT}:
        yield (
            f"No response came with any context. Check the path {target.http.context!r} with `jurybox probe`."
        )
    yield from _claim_notes(report)
    pairs = [rubric for rubric in report.rubrics if rubric.mode == PAIRWISE]
    if any(rubric.method == "error_rates" and rubric.counts.not_applicable for rubric in pairs):
        yield "Without random labels, win rates take the jury's word on which pairs are ties."
    tested = {rubric.name for rubric in report.rubrics}
    if spec.calibrate_only and (
        untested := [each.name for each in spec.suite.rubrics if each.name not in tested]
    ):
        yield f"There are no labels for {', '.join(untested)}, so no judge was tested there."
    yield from _judge_notes(plan, report)
    yield from spec.notes


def _claim_notes(report: Report) -> Iterator[str]:
    by_claims = [rubric for rubric in report.rubrics if rubric.mode == CLAIMS]
    if any(rubric.method == "error_rates" and rubric.counts.not_applicable for rubric in by_claims):
        yield "Without random labels, rates take the jury's word on which responses have no checkable claim."
    if by_claims and (bare := report.context_sources.get(NO_CONTEXT)):
        yield f"{bare} of the responses had no passages of context for their claims to be checked against."


def _judge_notes(plan: Plan, report: Report) -> Iterator[str]:
    cards = [card for rubric in report.rubrics for card in rubric.judges]
    if plan.retests:
        yield "A provider reported another model behind a judge's name, so that judge was tested again."
    if cut := sum(card.unscored.get("prompt_cut", 0) for card in cards):
        yield f"{cut} votes are unscored because the server cut their prompts. Raise its context size."


def _label_notes(spec: RunSpec, report: Report, trials: Trials) -> Iterator[str]:
    if spec.audit and any(rubric.calibration.random for rubric in report.rubrics):
        yield (
            "The labelled rows are taken to be a random sample. If they were picked for being hard or "
            "doubtful, the rates are biased: say so in a `chosen` column."
        )
    if any(
        MODEL_LABELLED in labels for trial in trials.by_group.values() for labels in trial.reviewers_labels
    ):
        yield (
            "Labels that test the judges are model-labelled. The gate shows agreement with those, "
            "and not with people."
        )
    unused = [
        trial.tuned_a_judge(mark)
        for trial in trials.by_group.values()
        for mark in trial.marks
        if mark.sampled and mark.seen and not mark.random
    ]
    if tuned := sum(unused):
        yield (
            f"A judge was tuned on {tuned} of the sample's labels, so they decide their rows but do not "
            "estimate a rate."
        )
    if scattered := unused.count(False):
        yield (
            "This run's own random sample is only partly labelled, "
            f"so its {scattered} labels test judges and "
            "decide their rows but do not estimate a rate. Label the rest of it to have them count."
        )
    if trials.stopped:
        yield f"{trials.stopped} labelled items from outside the run fail a hard check, and so test no judge."
    if aside := [
        rubric.name for rubric in report.rubrics if rubric.calibration.set_aside and not rubric.withheld
    ]:
        yield (
            f"Some labels of {', '.join(dict.fromkeys(aside))} are set aside, because the criteria or "
            "options changed. If they still apply, say so with `jurybox labels keep`."
        )
