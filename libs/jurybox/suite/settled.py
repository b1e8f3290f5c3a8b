"""A suite with its defaults filled in. A run stores it so, and no later default can change that run."""

from collections import Counter

from jurybox.errors import InputError, suggestion
from jurybox.records import normal_locale
from jurybox.suite.presets import with_preset
from jurybox_core.digest import digest
from jurybox_core.scale import CLAIM_SCALE, PAIR_SCALE, Scale
from jurybox_proto.suite_pb2 import Anchor, HttpTarget, Model, Rubric, Suite

DEFAULT_OPTIONS = Scale().options
DEFAULT_CONCURRENCY = 16
DEFAULT_TIMEOUT_SECONDS = 120
DEFAULT_MIN_MACRO_F1 = 0.5
DEFAULT_SAMPLE_SIZE = 50
NO_LOCALE = "und"
POOLED = "*"
CLAIMS = "claims"
PAIRWISE = "pairwise"
MODES = ("response", CLAIMS, PAIRWISE)
EACH_TURN = "turn"
WHOLE_CONVERSATION = "conversation"
SCOPES = ("response", EACH_TURN, WHOLE_CONVERSATION)
_FIXED_SCALES = {CLAIMS: CLAIM_SCALE, PAIRWISE: PAIR_SCALE}


def settled(suite: Suite) -> Suite:
    whole = Suite()
    whole.CopyFrom(suite)
    whole.gate = suite.gate or "standard"
    whole.min_macro_f1 = suite.min_macro_f1 if suite.HasField("min_macro_f1") else DEFAULT_MIN_MACRO_F1
    whole.sample_size = suite.sample_size or DEFAULT_SAMPLE_SIZE
    whole.application.locales[:] = [normal_locale(locale) for locale in suite.application.locales]
    entries: list[Model | HttpTarget] = [*whole.models.values()]
    for entry in entries + [target.http for target in whole.targets.values() if target.HasField("http")]:
        entry.concurrency = entry.concurrency or DEFAULT_CONCURRENCY
        entry.timeout_seconds = entry.timeout_seconds or DEFAULT_TIMEOUT_SECONDS
    for rubric in whole.rubrics:
        _settle_rubric(rubric)
        for name in rubric.judges:
            if name not in whole.judges and name in whole.models:
                whole.judges[name].model = name
    _name_checks(whole)
    return whole


def expanded(rubric: Rubric) -> Rubric:
    """A copy with its preset filled in. Claims and pairs have their own options, and take no preset's."""
    own = Rubric()
    own.CopyFrom(rubric)
    if own.mode in _FIXED_SCALES and not own.options:
        own.options.extend(_FIXED_SCALES[own.mode].options)
    return with_preset(own)


def _settle_rubric(rubric: Rubric) -> None:
    rubric.CopyFrom(expanded(rubric))
    scale = scale_of(rubric)
    descriptions = _descriptions(rubric)
    rubric.descriptions.clear()
    rubric.descriptions.update(descriptions)
    rubric.options[:] = scale.options
    rubric.passing[:] = [option for option in scale.options if scale.passes(option)]
    for anchor in rubric.anchors:
        anchor.option = scale.match(anchor.option) or anchor.option
        anchor.locale = anchor.locale and normal_locale(anchor.locale)


def _descriptions(rubric: Rubric) -> dict[str, str]:
    """By the options as the rubric spells them."""
    scale = scale_of(rubric)
    return {scale.match(option) or option: text.strip() for option, text in rubric.descriptions.items()}


def _name_checks(suite: Suite) -> None:
    taken = Counter(check.name for check in suite.checks)
    for check in suite.checks:
        while not check.name:
            taken[check.kind] += 1
            name = check.kind if taken[check.kind] == 1 else f"{check.kind}_{taken[check.kind]}"
            if all(name != other.name for other in suite.checks):
                check.name = name


def scale_of(rubric: Rubric) -> Scale:
    if rubric.mode in _FIXED_SCALES:
        return _FIXED_SCALES[rubric.mode]
    options = tuple(option.strip() for option in rubric.options) or DEFAULT_OPTIONS
    passing = {Scale(options).match(option) or option for option in rubric.passing} or {options[0]}
    return Scale(options, frozenset(passing))


def rubric_version(rubric: Rubric) -> str:
    """What a reviewer's label depends on. Rewrapped criteria or reordered options change nothing."""
    described = (f"{option}: {' '.join(text.split())}" for option, text in _descriptions(rubric).items())
    scope = [rubric.scope] if rubric.scope in (EACH_TURN, WHOLE_CONVERSATION) else []
    criteria = " ".join(rubric.criteria.split())
    return digest(criteria, *sorted(scale_of(rubric).options), *sorted(described), *scope)


def reviewers_needed(suite: Suite, rubric: Rubric) -> int:
    return rubric.reviewers or suite.reviewers or 1


def anchors_in(rubric: Rubric, locale: str) -> list[Anchor]:
    return [anchor for anchor in rubric.anchors if anchor.locale in ("", locale, locale.partition("-")[0])]


def short_model_name(name: str) -> str:
    """What makes two names the same model, wherever it is served and whatever provider is put before it."""
    return name.casefold().rpartition("/")[2]


def model_name(suite: Suite, entry: str) -> str:
    return short_model_name(suite.models[entry].model) if entry in suite.models else ""


def judge_models(suite: Suite, rubric: Rubric) -> dict[str, str]:
    """The `model_name` of each candidate judge that has one."""
    judges = {name: suite.judges[name].model for name in rubric.judges if name in suite.judges}
    return {name: model_name(suite, entry) for name, entry in judges.items() if entry}


def gate_locale(suite: Suite, locale: str) -> str:
    """The locale that a case's judges are tested in."""
    return POOLED if suite.pool_locales else locale


def chosen_target(suite: Suite, name: str) -> str:
    """The target that was named, or else the only one, or else the release's baseline."""
    names = sorted(suite.targets)
    if not names:
        raise InputError("The suite has no targets. Add one, such as `targets: {current: {model: bot}}`.")
    name = name or (names[0] if len(names) == 1 else suite.release.baseline)
    if not name:
        raise InputError(f"The suite has several targets. Choose one with --target: {', '.join(names)}.")
    if name not in names:
        raise InputError(f"The suite has no target {name!r}. {suggestion(name, names)}")
    return name


def rubric_named(suite: Suite, name: str) -> Rubric:
    """The rubric of that name, whatever its case. With no name, the suite's only rubric."""
    names = [rubric.name for rubric in suite.rubrics]
    if not name and len(names) == 1:
        return suite.rubrics[0]
    alike = [rubric for rubric in suite.rubrics if rubric.name.casefold() == name.casefold()]
    if alike:
        return max(alike, key=lambda rubric: rubric.name == name)
    problem = f"there is no rubric {name!r}" if name else "no rubric is named"
    raise InputError(f"{problem}. {suggestion(name, names)}")
