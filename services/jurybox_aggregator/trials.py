"""The judges of each rubric and locale, tried against its calibration set."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, select

from jurybox.suite.settled import gate_locale, judge_models, scale_of
from jurybox_core.agreement import PassFailTable
from jurybox_core.gate import Gate, Origins, Rules, gate, jury_verdicts, origins_of
from jurybox_core.scale import Scale
from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.judge_runner import votes

# A row of the marks table.
Mark = Any


@dataclass
class Trial:
    rubric: Rubric
    rules: Rules
    # The model of each judge that has one.
    models: dict[str, str]
    marks: list[Mark] = field(default_factory=list)
    # The votes on the calibration set, by judge and slot.
    cast: dict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    # Whether each judge got each of its regression items right.
    regressions: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self.rubric)

    @cached_property
    def tested(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.truth]

    @cached_property
    def truths(self) -> list[str]:
        return [mark.truth for mark in self.tested]

    @cached_property
    def votes(self) -> dict[str, list[str | None]]:
        labels = {
            judge: {slot: vote.label for slot, vote in self.cast[judge].items()}
            for judge in self.rubric.judges
        }
        return {judge: [by_slot.get(mark.slot) for mark in self.tested] for judge, by_slot in labels.items()}

    def hear(self, mark: Mark, vote: Any) -> None:
        if mark.truth:
            self.cast[vote.judge][vote.slot] = vote
        if mark.label and vote.judge in mark.regression_for.splitlines():
            self.regressions[vote.judge].append(vote.label == mark.label)

    def unasked(self, judge: str) -> int:
        return len(self.tested) - len(self.cast[judge])

    @cached_property
    def origins(self) -> Origins:
        return origins_of(self.tested, self.models)

    @cached_property
    def gate(self) -> Gate:
        return gate(self.scale, self.truths, self.votes, self.rules, self.origins)

    @cached_property
    def jury_errors(self) -> PassFailTable:
        if not self.gate.panel:
            return PassFailTable()
        panel, fair = self.gate.panel, self.origins.fair_to
        return PassFailTable.of(
            self.scale, fair(panel, self.truths), fair(panel, jury_verdicts(self.votes, panel))
        )

    @cached_property
    def reviewers_labels(self) -> list[dict[str, str]]:
        return [json.loads(mark.human) for mark in self.marks if mark.seen]


class Trials:
    def __init__(self, connection: Connection, key: RevisionKey, suite: Suite, plan: Plan) -> None:
        self.stopped = 0
        stopped_slots = set(plan.stopped_slots)
        self._suite = suite
        self._rubrics = {rubric.name: rubric for rubric in suite.rubrics}
        self.by_group: dict[tuple[str, str], Trial] = {}
        self.marks: dict[tuple[int, str], Mark] = {}
        columns = [column for column in marks.c if column.name not in ("project", "run", "revision")]
        for mark in connection.execute(
            select(*columns).where(key.owns(marks)).order_by(marks.c.slot, marks.c.rubric)
        ):
            if mark.slot in stopped_slots and not self._rubrics[mark.rubric].veto:
                self.stopped += 1
                continue
            self.marks[mark.slot, mark.rubric] = mark
            self.of(mark.rubric, mark.locale).marks.append(mark)
        slots = sorted({slot for (slot, _), mark in self.marks.items() if mark.truth or mark.regression_for})
        query = select(
            *votes.c["slot", "rubric", "judge", "label", "cause", "served_model", "adaptations", "version"]
        )
        for start in range(0, len(slots), PAGE):
            page = query.where(key.owns(votes), among(votes.c.slot, slots[start : start + PAGE]))
            for vote in connection.execute(page):
                if tested := self.marks.get((vote.slot, vote.rubric)):
                    self.of(vote.rubric, tested.locale).hear(tested, vote)

    def of(self, rubric: str, locale: str) -> Trial:
        group = rubric, gate_locale(self._suite, locale)
        if group not in self.by_group:
            rules = Rules(self._suite.min_macro_f1, paper=self._suite.gate == "paper")
            self.by_group[group] = Trial(
                self._rubrics[rubric], rules, judge_models(self._suite, self._rubrics[rubric])
            )
        return self.by_group[group]
