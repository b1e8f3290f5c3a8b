"""A submitted spec, checked and settled."""

from yarl import URL

from jurybox.errors import InputError
from jurybox.suite.checks import check_mistakes, contacted_hosts
from jurybox.suite.mistakes import gate_mistakes, scale_mistakes, suite_mistakes
from jurybox.suite.settled import chosen_target, settled
from jurybox.suite.templates import PLACEHOLDER, placeholders, url_template
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite, Target
from jurybox_runtime.calls.access import Access
from jurybox_runtime.calls.prices import has_price


def settled_spec(spec: RunSpec, access: Access, *, probing: bool = False) -> RunSpec:
    """The spec with its defaults filled in, unless it has a mistake or would call what it may not."""
    suite = spec.suite
    if spec.audit:
        suite = _for_audit(suite)
        mistakes = [
            *gate_mistakes(suite),
            *(each for rubric in suite.rubrics for each in scale_mistakes(rubric)),
        ]
        mistakes += (each for check in suite.checks for each in check_mistakes(check))
    else:
        mistakes = list(suite_mistakes(suite))
    if mistakes:
        raise InputError("\n".join(f"{key}: {problem}" for key, problem in mistakes))
    whole = RunSpec(
        suite=settled(suite), lean=spec.lean, audit=spec.audit, calibrate_only=spec.calibrate_only
    )
    for host in (host for check in suite.checks for host in contacted_hosts(check)):
        access.permit_host(host)
    if not spec.audit:
        whole.target = "" if spec.calibrate_only else chosen_target(suite, spec.target)
        if not (probing or suite.rubrics or suite.checks):
            raise InputError("The suite has no rubrics and no checks, so there is nothing to measure.")
        _permit_calls(whole, access, probing)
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
        rubric.ClearField("needs_reference")
    return kept


def _permit_calls(spec: RunSpec, access: Access, probing: bool) -> None:
    suite, target = spec.suite, spec.suite.targets.get(spec.target, Target())
    if target.HasField("http"):
        url = URL(PLACEHOLDER.sub("", url_template(target)))
        _permit(access, f"targets.{spec.target}", url, placeholders(target.http, "secret"))
    judges = [] if probing else [suite.judges[name] for rubric in suite.rubrics for name in rubric.judges]
    for name in sorted({target.model, *(judge.model for judge in judges)} - {""}):
        model = suite.models[name]
        _permit(access, f"models.{name}", URL(model.base_url), {model.api_key_env} - {""})
        if suite.max_spend and not probing and not has_price(model):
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
