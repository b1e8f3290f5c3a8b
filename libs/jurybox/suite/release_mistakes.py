"""What is wrong with a suite's `release`."""

from jurybox.errors import suggestion
from jurybox.records import normal_locale
from jurybox.suite.endpoint_mistakes import Mistakes
from jurybox.suite.policy import FIGURES, JURY_VETOES, figures_of
from jurybox.suite.presets import PRESETS
from jurybox.suite.settled import PAIRWISE, expanded, settled
from jurybox_proto.suite_pb2 import PolicyRule, Rubric, Suite

MAX_FRESH_SAMPLE = 5000


def release_mistakes(suite: Suite) -> Mistakes:
    release = suite.release
    for key in ("baseline", "candidate"):
        if (name := getattr(release, key)) and name not in suite.targets:
            yield f"release.{key}", f"{name!r} is not under targets. {suggestion(name, suite.targets)}"
    if release.jury_vetoes not in ("", *JURY_VETOES):
        yield "release.jury_vetoes", f"must be review or block, not {release.jury_vetoes!r}."
    for field, limit in release.ListFields():
        if field.name.startswith("max_") and not 0 < limit < 2**31:
            yield f"release.{field.name}", "must be above 0."
    if release.HasField("fresh_sample") and not 1 <= release.fresh_sample <= MAX_FRESH_SAMPLE:
        yield "release.fresh_sample", f"must be between 1 and {MAX_FRESH_SAMPLE}."
    yield from _rule_mistakes(suite)


def _rule_mistakes(suite: Suite) -> Mistakes:
    for index, rubric in enumerate(_rubrics(suite)):
        if rubric.veto and rubric.mode == PAIRWISE:
            yield f"rubrics[{index}].veto", "a pair has a loser and no failure, so it cannot be a veto."
    for index, rule in enumerate(suite.release.rules):
        for key, problem in (*_scope_mistakes(rule, suite), *_figure_mistakes(rule, suite)):
            yield f"release.rules[{index}]{'.' * bool(key)}{key}", problem


def _rubrics(suite: Suite) -> list[Rubric]:
    return [expanded(rubric) if rubric.preset in PRESETS else rubric for rubric in suite.rubrics]


def _scope_mistakes(rule: PolicyRule, suite: Suite) -> Mistakes:
    if rule.rubric and rule.check:
        yield "", "has both rubric and check. Keep one."
    checks = [check.name for check in settled(Suite(checks=suite.checks)).checks]
    for key, known in ("rubric", [each.name for each in _rubrics(suite)]), ("check", checks):
        if (name := getattr(rule, key)) and name not in known:
            yield key, f"{name!r} is not under {key}s. {suggestion(name, known)}"
    try:
        normal_locale(rule.locale or "en")
    except ValueError as error:
        yield "locale", str(error)


def _figure_mistakes(rule: PolicyRule, suite: Suite) -> Mistakes:
    given = figures_of(rule)
    if not given:
        yield "", f"asks for nothing. Add one of: {', '.join(FIGURES)}."
    modes = [each.mode for each in _rubrics(suite) if rule.rubric in ("", each.name)]
    pairwise = {False} if rule.check else {mode == PAIRWISE for mode in modes}
    for key in given:
        if not 0 <= getattr(rule, key) <= 1:
            yield key, "must be from 0 to 1, as in 0.9 for 90%."
        elif key == "min_win_rate" and True not in pairwise:
            yield key, "needs a rubric with `mode: pairwise`."
        elif (
            key in ("min_pass_rate", "min_improvement")
            and False not in pairwise
            and (modes or not rule.rubric)
        ):
            yield key, "needs a check, or a rubric that is not pairwise. Pairs have min_win_rate."
