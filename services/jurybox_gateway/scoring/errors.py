"""How often a seated jury was wrong on the labels that tested it."""

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox.suite.settled import gate_locale, judge_models, scale_of
from jurybox_core.agreement import PassFailTable
from jurybox_core.gate import jury_verdicts, origins_of
from jurybox_proto.bus_pb2 import Plan, Seating
from jurybox_proto.report_pb2 import Rate
from jurybox_proto.score_pb2 import JuryErrors
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.labelled import tests_judges
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import votes


def jury_errors(
    connection: Connection, key: RevisionKey, suite: Suite, plan: Plan, seating: Seating
) -> JuryErrors:
    rubric = next(each for each in suite.rubrics if each.name == seating.rubric)
    stopped, panel = set(plan.stopped_slots), list(seating.panel)
    query = select(marks).where(key.owns(marks), marks.c.rubric == rubric.name).order_by(marks.c.slot)
    labelled = [
        mark
        for mark in connection.execute(query)
        if mark.truth
        and gate_locale(suite, mark.locale) == seating.locale
        and tests_judges(mark.item, rubric, mark.slot in stopped)
    ]
    fair = origins_of(labelled, judge_models(suite, rubric), suite.judges).fair_to(panel, labelled)
    cast = _labels(connection, key, rubric.name, [mark.slot for mark in fair])
    verdicts = jury_verdicts({name: [cast.get((mark.slot, name)) for mark in fair] for name in panel}, panel)
    table = PassFailTable.of(scale_of(rubric), [mark.truth for mark in fair], verdicts)
    return JuryErrors(
        failing=table.fails,
        passing=table.passes,
        false_pass_rate=_rate(table.false_passes, table.fails),
        false_fail_rate=_rate(table.false_fails, table.passes),
    )


def _labels(
    connection: Connection, key: RevisionKey, rubric: str, slots: list[int]
) -> dict[tuple[int, str], str | None]:
    query = select(*votes.c["slot", "judge", "label"]).where(key.owns(votes), votes.c.rubric == rubric)
    pages = (query.where(among(votes.c.slot, some)) for some in in_pages(slots, PAGE))
    return {(slot, judge): label for page in pages for slot, judge, label in connection.execute(page)}


def _rate(wrong: int, total: int) -> Rate | None:
    from scipy.stats import binomtest

    if not total:
        return None
    interval = binomtest(wrong, total).proportion_ci(method="wilson")
    return Rate(value=wrong / total, low=interval.low, high=interval.high)
