"""A policy in words."""

from collections.abc import Iterator

from jurybox_core.conclusion import MOST_UNDECIDED_PERCENT
from jurybox_core.policy import LARGEST_UNSEEN_DROP, Policy, Rule, percent, points


def policy_terms(policy: Policy) -> Iterator[str]:
    waits = "blocks at once" if policy.jury_vetoes_block else "waits for a person to rule on it"
    where = "over all locales" if policy.pool_locales else "in each locale"
    yield f"No new veto failure. One that only the jury finds {waits}."
    yield "No significant drop in any rubric or check, in any locale or over all of them."
    yield f"At least {100 - MOST_UNDECIDED_PERCENT}% of each rubric's and check's cases are decided."
    yield f"The cases and the jury could catch a drop of {points(LARGEST_UNSEEN_DROP)}, {where}."
    for rule in policy.rules:
        yield f"For {_scope(rule)}: {', '.join(_demands(rule))}."
    if policy.max_usd_per_case is not None:
        yield f"The candidate costs at most ${policy.max_usd_per_case:g} for each case."
    if policy.max_p95_latency_ms is not None:
        yield f"The candidate gives 95% of its answers within {policy.max_p95_latency_ms:,g} ms."


def _scope(rule: Rule) -> str:
    return f"{rule.rubric or rule.check or 'every rubric'} in {rule.locale or 'each locale'}"


def _demands(rule: Rule) -> Iterator[str]:
    if rule.min_pass_rate is not None:
        yield f"a pass rate of at least {percent(rule.min_pass_rate)}"
    if rule.min_improvement is not None:
        yield f"a significant rise of at least {points(rule.min_improvement)}"
    if rule.min_win_rate is not None:
        yield f"a win rate of at least {percent(rule.min_win_rate)}"
    if rule.tolerated_drop is not None:
        yield f"a drop of up to {points(rule.tolerated_drop)} is tolerated"
