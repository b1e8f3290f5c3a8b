"""A report's pass rates, held to the policy's minimums."""

from dataclasses import asdict

from jurybox.suite.policy import policy_of
from jurybox.suite.settled import PAIRWISE
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.policy import CHECK, PAIRS, RUBRIC, Decision, Subject, minimum_reasons
from jurybox_proto.release_pb2 import Reason
from jurybox_proto.report_pb2 import Report
from jurybox_proto.suite_pb2 import Suite


def pass_rates(report: Report) -> dict[Subject, float | None]:
    """None where there is no rate, or too many cases are undecided to trust it."""
    rates: dict[Subject, float | None] = {}
    for rubric in report.rubrics:
        subject = Subject(PAIRS if rubric.mode == PAIRWISE else RUBRIC, rubric.name, rubric.locale)
        short = too_many_undecided(rubric.counts.undecided, rubric.counts.cases)
        rates[subject] = rubric.pass_rate.value if rubric.HasField("pass_rate") and not short else None
    for check in report.checks:
        short = too_many_undecided(check.unscored, check.passed + check.failed + check.unscored)
        rate = check.pass_rate if check.HasField("pass_rate") and not short else None
        rates[Subject(CHECK, check.name, check.locale)] = rate
    return rates


def unmet_minimums(suite: Suite, report: Report) -> list[Reason]:
    reasons = minimum_reasons(policy_of(suite), pass_rates(report))
    return [
        Reason(**asdict(each)) for each in sorted(reasons, key=lambda each: each.effect != Decision.BLOCK)
    ]
