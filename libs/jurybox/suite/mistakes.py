"""Everything that is wrong with a suite, found before any call. Each mistake is a key and a problem."""

from collections import Counter
from collections.abc import Iterable

from jurybox.errors import suggestion
from jurybox.records import normal_locale
from jurybox.suite.checks import check_mistakes
from jurybox.suite.conversation_mistakes import scope_mistakes
from jurybox.suite.endpoint_mistakes import Mistakes, model_mistakes, target_mistakes
from jurybox.suite.generator_mistakes import generator_mistakes
from jurybox.suite.heuristics import Heuristic, threshold_mistake
from jurybox.suite.presets import PRESETS
from jurybox.suite.release_mistakes import release_mistakes
from jurybox.suite.settled import CLAIMS, DEFAULT_OPTIONS, MODES, PAIRWISE, expanded, scale_of
from jurybox_core.scale import CLAIM_SCALE, PAIR_SCALE, A, B, Scale
from jurybox_proto.suite_pb2 import Judge, Rubric, Suite

GATES = ("standard", "paper")
MAX_NAME_LENGTH = 200
MAX_OPTIONS = 20
MAX_REVIEWERS = 10
MAX_SAMPLE_SIZE = 5000
# Each can take a tenth of a second to compile.
MAX_SCHEMA_PATTERNS = 200
# Persian words and some emoji are spelt with these.
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))


def suite_mistakes(suite: Suite) -> Mistakes:
    yield from _under("name", _name_mistakes(suite.name))
    yield from gate_mistakes(suite)
    for index, locale in enumerate(suite.application.locales):
        yield from _under(f"application.locales[{index}]", _locale_mistakes(locale))
    for name, model in sorted(suite.models.items()):
        yield from _under(f"models.{name}", _name_mistakes(name), model_mistakes(model))
    for name, target in sorted(suite.targets.items()):
        yield from _under(f"targets.{name}", _name_mistakes(name), target_mistakes(target, suite))
    for name, judge in sorted(suite.judges.items()):
        yield from _under(f"judges.{name}", _name_mistakes(name), _judge_mistakes(judge, suite))
    yield from _checks_mistakes(suite)
    for index, rubric in enumerate(suite.rubrics):
        yield from _under(f"rubrics[{index}]", _rubric_mistakes(rubric, suite))
    yield from _under("checks", _repeats(check.name for check in suite.checks if check.name))
    yield from _under("rubrics", _repeats(expanded(rubric).name for rubric in suite.rubrics))
    yield from generator_mistakes(suite)
    yield from release_mistakes(suite)
    for key, name in ("assistant", suite.assistant), ("simulated_user", suite.simulated_user):
        if name and name not in suite.models:
            yield key, f"{name!r} is not under models. {suggestion(name, suite.models)}"
    yield from _reviewers_mistakes(suite)


def _checks_mistakes(suite: Suite) -> Mistakes:
    if sum(str(check).count('key: "pattern"') for check in suite.checks) > MAX_SCHEMA_PATTERNS:
        yield "checks", f"have more than {MAX_SCHEMA_PATTERNS} patterns in their schemas. Share some by $ref."
        return
    for index, check in enumerate(suite.checks):
        yield from _under(f"checks[{index}]", check_mistakes(check))


def gate_mistakes(suite: Suite) -> Mistakes:
    if suite.gate and suite.gate not in GATES:
        yield "gate", f"{suite.gate!r} is not a gate. {suggestion(suite.gate, GATES)}"
    if not 0 <= suite.min_macro_f1 < 1:
        yield "min_macro_f1", "must be at least 0 and below 1."
    if suite.HasField("sample_size") and not 1 <= suite.sample_size <= MAX_SAMPLE_SIZE:
        yield "sample_size", f"must be between 1 and {MAX_SAMPLE_SIZE}."
    if suite.HasField("max_spend") and not suite.max_spend > 0:
        yield "max_spend", "must be above 0. It is in US dollars."


def scale_mistakes(rubric: Rubric) -> Mistakes:
    if rubric.preset and rubric.preset not in PRESETS:
        yield "preset", f"{rubric.preset!r} is not built in. {suggestion(rubric.preset, PRESETS)}"
        return
    rubric = expanded(rubric)
    if rubric.mode and rubric.mode not in MODES:
        yield "mode", f"{rubric.mode!r} is not a mode. {suggestion(rubric.mode, MODES)}"
    of_mode = {CLAIMS: _claim_option_mistakes, PAIRWISE: _pair_option_mistakes}
    yield from of_mode.get(rubric.mode, _option_mistakes)(rubric)
    scale = scale_of(rubric)
    for option, description in sorted(rubric.descriptions.items()):
        if scale.match(option) is None:
            yield (
                f"descriptions.{option}",
                f"{option!r} is not an option. {suggestion(option, scale.options)}",
            )
        elif not description.strip():
            yield f"descriptions.{option}", "is empty. Say what the option means, or leave it out."
    yield from _under("descriptions", _repeats(filter(None, map(scale.match, sorted(rubric.descriptions)))))


def _claim_option_mistakes(rubric: Rubric) -> Mistakes:
    options = tuple(map(CLAIM_SCALE.match, rubric.options))
    if options not in (DEFAULT_OPTIONS, CLAIM_SCALE.options):
        yield "options", f"must be [pass, fail] with `mode: claims`, and are [{', '.join(rubric.options)}]."
    elif not CLAIM_SCALE.passing.issuperset(map(CLAIM_SCALE.match, rubric.passing)):
        yield "passing", "must be [pass] with `mode: claims`."


def _pair_option_mistakes(rubric: Rubric) -> Mistakes:
    if Counter(map(PAIR_SCALE.match, rubric.options)) != Counter(PAIR_SCALE.options):
        yield "options", "are always a, b and tie with `mode: pairwise`. Leave them out."
    elif not PAIR_SCALE.passing.issuperset(map(PAIR_SCALE.match, rubric.passing)):
        yield "passing", "does not go with `mode: pairwise`, whose rate is b's share of the wins."
    for option in sorted(rubric.descriptions):
        if PAIR_SCALE.match(option) in (A, B):
            yield f"descriptions.{option}", "would tell the sides apart. Say what wins in the criteria."
    if rubric.anchors:
        yield "anchors", "do not go with `mode: pairwise`, since no response wins alone. Use the criteria."


def _option_mistakes(rubric: Rubric) -> Mistakes:
    options = tuple(option.strip() for option in rubric.options) or DEFAULT_OPTIONS
    if not 2 <= len(options) <= MAX_OPTIONS or not all(option and option.isprintable() for option in options):
        yield "options", f"must list 2 to {MAX_OPTIONS} labels, the best first, such as [pass, fail]."
        return
    yield from _under("options", _repeats(option.casefold() for option in options))
    if unknown := [option for option in rubric.passing if Scale(options).match(option) is None]:
        yield "passing", f"{unknown[0]!r} is not an option. {suggestion(unknown[0], options)}"
    elif len(scale_of(rubric).passing) == len(options):
        yield "passing", "lists every option, so nothing could fail."
    elif not rubric.passing and options[0].casefold() == "fail":
        yield "options", "must list the best first, since only the first passes. Write [pass, fail]."


def _rubric_mistakes(rubric: Rubric, suite: Suite) -> Mistakes:
    if rubric.name or not rubric.preset:
        yield from _under("name", _name_mistakes(rubric.name))
    if not (rubric.criteria.strip() or rubric.preset):
        yield "criteria", "is missing. Say in plain words what a good response does."
    yield from scale_mistakes(rubric)
    yield from scope_mistakes(expanded(rubric), suite)
    yield from _reviewers_mistakes(rubric)
    known = [*sorted(suite.judges), *sorted(suite.models)]
    for index, name in enumerate(rubric.judges):
        if name not in known:
            yield f"judges[{index}]", f"{name!r} is not under judges or models. {suggestion(name, known)}"
        elif rubric.mode == PAIRWISE and name in suite.judges and suite.judges[name].HasField("threshold"):
            yield f"judges[{index}]", f"{name!r} has a threshold, but in a pair the higher score wins."
    yield from _under("judges", _repeats(rubric.judges))
    scale = scale_of(expanded(rubric))
    for index, anchor in enumerate(rubric.anchors):
        if scale.match(anchor.option) is None:
            problem = f"{anchor.option!r} is not an option. {suggestion(anchor.option, scale.options)}"
            yield f"anchors[{index}].option", problem
        if not anchor.example.strip():
            yield f"anchors[{index}].example", "is missing."
        if anchor.locale:
            yield from _under(f"anchors[{index}].locale", _locale_mistakes(anchor.locale))


def _reviewers_mistakes(owner: Suite | Rubric) -> Mistakes:
    if owner.HasField("reviewers") and not 1 <= owner.reviewers <= MAX_REVIEWERS:
        yield "reviewers", f"must be between 1 and {MAX_REVIEWERS}. It is how many people label each item."


def _judge_mistakes(judge: Judge, suite: Suite) -> Mistakes:
    source = judge.WhichOneof("source")
    if source is None:
        yield "", "needs a model or a heuristic."
    elif source == "model":
        if judge.model not in suite.models:
            yield "model", f"{judge.model!r} is not under models. {suggestion(judge.model, suite.models)}"
        if judge.HasField("threshold"):
            yield "threshold", "applies only to a heuristic."
    elif judge.heuristic not in list(Heuristic):
        yield (
            "heuristic",
            f"{judge.heuristic!r} is not built in. {suggestion(judge.heuristic, map(str, Heuristic))}",
        )
    elif judge.plain:
        yield "plain", "applies only to a model."
    elif judge.instructions:
        yield "instructions", "apply only to a model."
    elif judge.tuned_on:
        yield "tuned_on", "applies only to a model."
    elif judge.HasField("threshold") and (
        problem := threshold_mistake(Heuristic(judge.heuristic), judge.threshold)
    ):
        yield "threshold", problem


def _name_mistakes(name: str) -> Mistakes:
    if not name.strip():
        yield "", "is missing."
    elif not name.translate(_JOINERS).isprintable() or len(name) > MAX_NAME_LENGTH:
        yield "", f"must be one line of at most {MAX_NAME_LENGTH} characters."


def _locale_mistakes(locale: str) -> Mistakes:
    try:
        normal_locale(locale)
    except ValueError as error:
        yield "", str(error)


def _repeats(names: Iterable[str]) -> Mistakes:
    for name, count in Counter(names).items():
        if count > 1:
            yield "", f"lists {name!r} more than once."


def _under(parent: str, *groups: Mistakes) -> Mistakes:
    for mistakes in groups:
        for key, problem in mistakes:
            yield f"{parent}.{key}" if key else parent, problem
