"""A submitted spec, checked and settled."""

from collections.abc import Iterable
from itertools import chain

from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.checks import check_mistakes, contacted_hosts
from jurybox.suite.generator_mistakes import generator_model, search_url
from jurybox.suite.mistakes import gate_mistakes, scale_mistakes, suite_mistakes
from jurybox.suite.settled import chosen_target, rubric_named, settled
from jurybox.suite.templates import PLACEHOLDER, placeholders, url_template
from jurybox_gateway.intake.tuning_order import settle_tuning
from jurybox_gateway.releases.order import settle_release
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.prices import has_price

MAX_PLANTED = 1000


def checked_suite(suite: Suite) -> Suite:
    _refuse(suite_mistakes(suite))
    return settled(suite)


def settled_spec(spec: RunSpec, access: Access, *, probing: bool = False) -> RunSpec:
    """The spec with its defaults filled in, unless it has a mistake or would call what it may not."""
    if spec.order.WhichOneof("kind"):
        return _settled_order(spec, access)
    suite = _for_audit(spec.suite) if spec.audit else checked_suite(spec.suite)
    whole = RunSpec(
        suite=suite, lean=spec.lean, audit=spec.audit, calibrate_only=spec.calibrate_only, select=spec.select
    )
    whole.revises = spec.revises if spec.calibrate_only else ""
    _permit_checks(access, suite)
    if spec.HasField("release"):
        settle_release(whole, spec)
        _permit_calls(RunSpec(suite=suite, target=whole.release.baseline), access, probing)
    elif not (spec.audit or spec.calibrate_only):
        whole.target = chosen_target(suite, spec.target)
    if not spec.audit:
        if not (probing or suite.rubrics or suite.checks):
            raise InputError("The suite has no rubrics and no checks, so there is nothing to measure.")
        _permit_calls(whole, access, probing)
    return whole


def _refuse(mistakes: Iterable[tuple[str, str]]) -> None:
    if lines := [f"{key}: {problem}" for key, problem in mistakes]:
        raise InputError("\n".join(lines))


def _settled_order(spec: RunSpec, access: Access) -> RunSpec:
    whole = RunSpec(suite=checked_suite(spec.suite), order=spec.order)
    suite, order = whole.suite, whole.order
    if order.themes.without_model:
        return whole
    if order.HasField("tuning"):
        settle_tuning(whole)
        _permit_model(access, suite, suite.judges[order.tuning.judge].model, capped=True)
        _permit_checks(access, suite)
    suite.generator.model = generator_model(suite)
    _permit_model(access, suite, suite.generator.model, capped=True)
    if order.HasField("augment"):
        order.augment = rubric_named(suite, order.augment).name
    elif order.HasField("planting"):
        if not 0 <= order.planting.count <= MAX_PLANTED:
            raise InputError(f"--count must be between 1 and {MAX_PLANTED:,}.")
        order.planting.rubric = order.planting.rubric and rubric_named(suite, order.planting.rubric).name
    elif order.HasField("cases") and suite.generator.HasField("search"):
        search = suite.generator.search
        if not (search.queries or suite.application.purpose or suite.application.users):
            raise InputError(
                "generator.search has nothing to search for. Add application.purpose, or queries."
            )
        _permit(access, "generator.search", URL(search_url(search)), {search.api_key_env} - {""})
    return whole


def _for_audit(suite: Suite) -> Suite:
    """An audit calls nothing, and its judges are whoever the files name."""
    kept = Suite(name="".join(filter(str.isprintable, suite.name))[:200] or "audit", gate=suite.gate)
    kept.MergeFrom(Suite(pool_locales=suite.pool_locales, checks=suite.checks, rubrics=suite.rubrics))
    kept.application.locales.extend(suite.application.locales)
    if suite.HasField("min_macro_f1"):
        kept.min_macro_f1 = suite.min_macro_f1
    for rubric in kept.rubrics:
        rubric.ClearField("judges")
    _refuse(chain(gate_mistakes(kept), *map(scale_mistakes, kept.rubrics), *map(check_mistakes, kept.checks)))
    whole = settled(kept)
    for rubric in whole.rubrics:
        rubric.ClearField("needs_reference")
    return whole


def _permit_calls(spec: RunSpec, access: Access, probing: bool) -> None:
    suite, target = spec.suite, spec.suite.targets.get(spec.target, Target())
    if target.HasField("http"):
        url = URL(PLACEHOLDER.sub("", url_template(target)))
        _permit(access, f"targets.{spec.target}", url, placeholders(target.http, "secret"))
    judges = [] if probing else [suite.judges[name] for rubric in suite.rubrics for name in rubric.judges]
    for name in sorted({target.model, suite.simulated_user, *(judge.model for judge in judges)} - {""}):
        _permit_model(access, suite, name, capped=not probing)


def _permit_checks(access: Access, suite: Suite) -> None:
    for host in (host for check in suite.checks for host in contacted_hosts(check)):
        access.permit_host(host)


def _permit_model(access: Access, suite: Suite, name: str, *, capped: bool) -> None:
    model = suite.models[name]
    _permit(access, f"models.{name}", URL(model.base_url), {model.api_key_env} - {""})
    if capped and suite.max_spend and not has_price(model):
        raise InputError(
            f"models.{name}: its price is unknown, so max_spend cannot be kept. "
            "Add `price: {input: 0.15, output: 0.6}`, in US dollars for a million tokens."
        )


def _permit(access: Access, key: str, url: URL, secrets: set[str]) -> None:
    try:
        access.permit_host(url.host or "", url.port)
        for name in sorted(secrets):
            access.permit_secret(name, url)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
