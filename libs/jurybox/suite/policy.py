"""A suite's `release`, as the policy that decides and as the hash that pins it."""

from dataclasses import replace
from typing import Any

from google.protobuf.json_format import MessageToDict

from jurybox.records import normal_locale
from jurybox.suite.settled import PAIRWISE
from jurybox_core.policy import Policy, Rule
from jurybox_proto.suite_pb2 import PolicyRule, Suite

CHANGES = ("prompt", "model", "retrieval", "data", "tools")
ROLES = BASELINE, CANDIDATE, PAIRS = "baseline", "candidate", "pairs"
JURY_VETOES = ("review", "block")
FIGURES = ("min_pass_rate", "min_improvement", "min_win_rate", "tolerated_drop")
DEFAULT_FRESH_SAMPLE = 10


def policy_of(suite: Suite) -> Policy:
    given = MessageToDict(suite.release, preserving_proto_field_name=True)
    return Policy(
        rules=tuple(map(_rule, given.get("rules", ()))),
        jury_vetoes_block=suite.release.jury_vetoes == "block",
        max_usd_per_case=given.get("max_usd_per_case"),
        max_p95_latency_ms=given.get("max_p95_latency_ms"),
        pool_locales=suite.pool_locales,
    )


def pinned_policy(suite: Suite) -> Suite:
    """All that says what must hold, and so may not be chosen after the results are in.

    Judges and the wording of rubrics may still change, since the gate tests them.
    """
    pinned = Suite(release=suite.release, checks=suite.checks, gate=suite.gate)
    pinned.min_macro_f1, pinned.pool_locales = suite.min_macro_f1, suite.pool_locales
    for name in ("baseline", "candidate", "fresh_sample"):
        pinned.release.ClearField(name)
    for rubric in suite.rubrics:
        pinned.rubrics.add(name=rubric.name, veto=rubric.veto, mode=rubric.mode, passing=rubric.passing)
    return pinned


def keep_rubrics(suite: Suite, *, pairwise: bool) -> None:
    """Leave only the rubrics of pairs, or only the others, and of the policy what is about those."""
    for rule in () if pairwise else suite.release.rules:
        rule.ClearField("min_win_rate")
    leave_out_rubrics(suite, [each.name for each in suite.rubrics if (each.mode == PAIRWISE) != pairwise])


def leave_out_rubrics(suite: Suite, unwanted: list[str]) -> None:
    """What the policy says of them goes too."""
    for index in reversed(range(len(suite.rubrics))):
        if suite.rubrics[index].name in unwanted:
            del suite.rubrics[index]
    names, rules = {"", *(rubric.name for rubric in suite.rubrics)}, suite.release.rules
    for index, rule in reversed(list(enumerate(rules))):
        if rule.rubric not in names or not figures_of(rule):
            del rules[index]


def figures_of(rule: PolicyRule) -> list[str]:
    return [field.name for field, _ in rule.ListFields() if field.name in FIGURES]


def _rule(given: dict[str, Any]) -> Rule:
    rule = Rule(**given)
    return replace(rule, locale=rule.locale and normal_locale(rule.locale))
