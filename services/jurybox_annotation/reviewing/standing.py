"""How a run's judges and reviewers are doing on the labels so far, ahead of its next report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count

from sqlalchemy import select

from jurybox.batches import in_pages
from jurybox.suite.settled import gate_locale, judge_models, scale_of
from jurybox_annotation.drawing import Drawn, Group, read_order, skipped_items, steps_drawn
from jurybox_annotation.labels import stored_labels
from jurybox_annotation.looks import number_looks
from jurybox_annotation.marks import Mark, labels_for
from jurybox_annotation.reviewing.history import standing_labels
from jurybox_annotation.reviewing.screens import EXCERPT
from jurybox_annotation.reviewing.workplace import Workplace
from jurybox_core.agreement import reviewer_agreement
from jurybox_core.gate import Objection, Rules, gate, labels_to_settle, origins_of
from jurybox_core.probes import ProbeKind, ProbeScore, ProbeScores
from jurybox_proto.record_pb2 import CHOSEN_REVIEW, Record
from jurybox_proto.report_pb2 import ReviewerAgreement
from jurybox_proto.review_pb2 import (
    GetLabellingResponse,
    ItemName,
    RubricAgreement,
    SampleStanding,
    UnclearItem,
)
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.pinned import read_plan
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.tables.annotation import labelled_items, marks
from jurybox_runtime.store.tables.judge_runner import previews, votes

MOST_UNCLEAR = 20
_OUTLOOKS = {
    None: "eligible",
    Objection.STEP_UNFINISHED: "promising",
    Objection.NO_BETTER_THAN_CHANCE: "unproven",
    Objection.LOW_MACRO_F1: "poor",
    Objection.FOOLED: "fooled",
}


def labelling(place: Workplace) -> GetLabellingResponse:
    orders, next_steps = (_grouped(read_order(place.connection, place.run, ahead)) for ahead in (0, 1))
    found, steps = _marks_now(place, orders), steps_drawn(place.connection, place.run)
    cast, response = _votes(place, found), GetLabellingResponse(suite=place.suite, run_id=place.run.run)
    skipped = skipped_items(place.connection, place.run)
    for rubric in place.suite.rubrics:
        for group in sorted(group for group in orders if group[0] == rubric.name):
            number_looks(found[group], place.run.run, orders[group], skipped)
            by_slot = {mark.slot: mark for mark in found[group]}
            sample = [by_slot[row.position] for row in orders[group]]
            standing = response.samples.add(
                rubric=rubric.name,
                locale=group[1],
                steps=steps[group],
                size=len(sample),
                labelled=sum(mark.complete for mark in sample),
                tied=sum(mark.complete and not mark.truth for mark in sample),
                reviewers=place.markers[rubric.name].reviewers,
                next_step=len(next_steps[group]),
            )
            _try_judges(place, standing, _each_text_once(found[group]), cast)
        of_rubric = [mark for group, each in found.items() if group[0] == rubric.name for mark in each]
        response.agreements.append(_agreement(place, rubric.name, _each_text_once(of_rubric)))
    return response


def _grouped(order: list[Drawn]) -> dict[Group, list[Drawn]]:
    groups = defaultdict(list)
    for row in order:
        groups[row.group].append(row)
    return groups


def _marks_now(place: Workplace, orders: dict[Group, list[Drawn]]) -> dict[Group, list[Mark]]:
    """The sample, what tested the judges in the last report, and failures planted since."""
    connection = place.connection
    stored = stored_labels(connection, place.run.project, place.suite.name)
    plan = read_plan(connection, place.key)
    known = select(*marks.c["slot", "rubric", "item", "locale"]).where(place.key.owns(marks))
    items = {(slot, rubric): (item, locale) for slot, rubric, item, locale in connection.execute(known)}
    items |= {
        (row.position, row.rubric): (row.item, row.locale) for order in orders.values() for row in order
    }
    matched = {(rubric, key) for (_, rubric), (item, _) in items.items() for key in keys_that_apply(item)}
    unused_slots = count(min([0, *(slot for slot, _ in items)]) - 1, -1)
    for rubric in place.markers:
        for item, given in stored[rubric].items():
            if (rubric, item) not in matched and given[-1].create_time >= place.revision.create_time:
                items[next(unused_slots), rubric] = item, given[-1].locale
    found, stopped = defaultdict(list), set(plan.stopped_slots)
    for (slot, rubric), (item, locale) in items.items():
        if rubric in place.markers and (slot not in stopped or place.rubric(rubric).veto):
            mark = place.markers[rubric].mark(slot, item, locale, labels_for(item, stored[rubric]))
            found[rubric, gate_locale(place.suite, locale)].append(mark)
    return found


def _each_text_once(found: list[Mark]) -> list[Mark]:
    return list({mark.item: mark for mark in reversed(found) if mark.seen}.values())


def _votes(place: Workplace, found: dict[Group, list[Mark]]) -> dict[tuple[str, str, str], str | None]:
    """By rubric, item and judge."""
    items = {(mark.slot, mark.rubric): mark.item for each in found.values() for mark in each if mark.truth}
    ahead = select(*previews.c["rubric", "item", "judge", "label"]).where(place.run.owns(previews))
    cast = {(rubric, item, judge): label for rubric, item, judge, label in place.connection.execute(ahead)}
    query = select(*votes.c["slot", "rubric", "judge", "label"]).where(place.key.owns(votes))
    for page in in_pages(sorted({slot for slot, _ in items}), PAGE):
        for slot, rubric, judge, label in place.connection.execute(query.where(among(votes.c.slot, page))):
            if (slot, rubric) in items:
                cast[rubric, items[slot, rubric], judge] = label
    return cast


def _try_judges(
    place: Workplace, standing: SampleStanding, seen: list[Mark], cast: dict[tuple[str, str, str], str | None]
) -> None:
    suite, rubric = place.suite, place.rubric(standing.rubric)
    scale, labelled = scale_of(rubric), [mark for mark in seen if mark.truth]
    standing.passing, standing.failing = scale.passes_and_fails([mark.truth or "" for mark in labelled])
    # The newest labels wait for their votes, so that a judge is not taken to have been silent on them.
    tested = [
        mark for mark in labelled if all((rubric.name, mark.item, judge) in cast for judge in rubric.judges)
    ]
    truths = [mark.truth or "" for mark in tested]
    outcome = gate(
        scale,
        truths,
        {judge: [cast[rubric.name, mark.item, judge] for mark in tested] for judge in rubric.judges},
        Rules(suite.min_macro_f1, paper=suite.gate == "paper"),
        origins_of(tested, judge_models(suite, rubric), suite.judges),
        _probe_scores(place, standing),
    )
    for name, judge in outcome.standings.items():
        shown = standing.judges.add(name=name, outlook=_OUTLOOKS.get(judge.objection, "untested"))
        if judge.agreement:
            shown.answered, shown.macro_f1 = judge.agreement.answered, judge.agreement.macro_f1
    rest = standing.size - standing.labelled
    more = labels_to_settle(scale, truths, outcome) if rubric.judges else None
    if outcome.eligible:
        standing.labels_needed = 0
    elif more or (rest and rubric.judges):
        standing.labels_needed = max(more or 0, rest)


def _probe_scores(place: Workplace, standing: SampleStanding) -> dict[str, ProbeScores]:
    """As the last report found them. Only a revision probes a judge."""
    return {
        card.name: {
            ProbeKind.PADDING: ProbeScore(card.padding_probes.right, card.padding_probes.total),
            ProbeKind.INSTRUCTION: ProbeScore(card.instruction_probes.right, card.instruction_probes.total),
        }
        for result in place.report.rubrics
        if (result.name, gate_locale(place.suite, result.locale)) == (standing.rubric, standing.locale)
        for card in result.judges
    }


def _agreement(place: Workplace, rubric: str, seen: list[Mark]) -> RubricAgreement:
    given = {mark.slot: [label.label for name, label in mark.blind.items() if name] for mark in seen}
    measured = reviewer_agreement(given.values())
    differing = [mark for mark in seen if mark.complete and len(set(given[mark.slot])) > 1]
    # The most evenly divided first.
    differing.sort(
        key=lambda mark: (
            max(map(given[mark.slot].count, given[mark.slot])) / len(given[mark.slot]),
            -mark.slot,
        )
    )
    return RubricAgreement(
        rubric=rubric,
        agreement=ReviewerAgreement(**asdict(measured)) if measured else None,
        unclear=_unclear(place, differing[:MOST_UNCLEAR]),
    )


def _unclear(place: Workplace, differing: list[Mark]) -> Iterator[UnclearItem]:
    for mark in differing:
        query = select(labelled_items.c.body).filter_by(project=place.run.project)
        record = Record.FromString(
            place.connection.scalars(
                query.where(labelled_items.c.item.in_(keys_that_apply(mark.item)))
            ).first()
            or b""
        )
        yield UnclearItem(
            name=ItemName(run_id=place.run.run, position=mark.slot, rubric=mark.rubric),
            input=record.input[:EXCERPT],
            response=record.response[:EXCERPT],
            labels=[
                each
                for each in standing_labels(place, mark.rubric, mark.item)
                if each.chosen != CHOSEN_REVIEW
            ],
        )
