"""The judges of each rubric and locale, tried against its calibration set."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox.suite.settled import gate_locale, judge_models, scale_of
from jurybox_aggregator.run_orders import RunOrders
from jurybox_core.agreement import PassFailTable
from jurybox_core.drift import contradicts
from jurybox_core.gate import Gate, Origins, Rules, gate, jury_verdicts, origins_of
from jurybox_core.orders import Orders
from jurybox_core.probes import ProbeKind, ProbeScore, ProbeScores, chosen_probes, makes_a_probe
from jurybox_core.rates import can_correct, fewest_random_labels
from jurybox_core.scale import Scale
from jurybox_core.tuned import tuned_key, tuned_keys
from jurybox_proto.bus_pb2 import Plan
from jurybox_proto.suite_pb2 import Judge, Rubric, Suite
from jurybox_runtime.store.content import takes_labels
from jurybox_runtime.store.labelled import tests_judges
from jurybox_runtime.store.rows import PAGE, among
from jurybox_runtime.store.statements import RevisionKey
from jurybox_runtime.store.tables.annotation import marks
from jurybox_runtime.store.tables.collector import responses
from jurybox_runtime.store.tables.judge_runner import probes, votes

# A row of the marks table.
Mark = Any


@dataclass
class Trial:
    rubric: Rubric
    rules: Rules
    # The model of each judge that has one.
    models: dict[str, str]
    # The judges that can be asked. An audit's cannot.
    at_hand: Mapping[str, Judge] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    # The votes on the calibration set, by judge and slot.
    cast: dict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    # Whether each judge got each of its regression items right.
    regressions: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    # The votes on probes, by judge, then by slot, use and kind.
    probed: dict[str, dict[tuple[int, int, str], Any]] = field(default_factory=lambda: defaultdict(dict))
    # The tags of the run's own labelled pairs, by slot.
    tags: dict[int, list[str]] = field(default_factory=dict)
    # The conversations that the run's own labelled rows are turns of, by slot.
    conversations: Mapping[int, str] = field(default_factory=dict)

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
            learnt = tuned_key(mark.item) in tuned_keys(self.at_hand, [vote.judge])
            self.regressions[vote.judge] += [] if learnt else [vote.label == mark.label]

    def tuned_a_judge(self, mark: Mark) -> bool:
        return tuned_key(mark.item) in tuned_keys(self.at_hand, self.rubric.judges)

    def unasked(self, judge: str) -> int:
        return len(self.tested) - len(self.cast[judge])

    @cached_property
    def origins(self) -> Origins:
        turns_of = [self.conversations.get(mark.slot) for mark in self.tested]
        return replace(origins_of(self.tested, self.models, self.at_hand), conversations=turns_of)

    def orders(self, judge: str) -> dict[int, Orders]:
        """The judge's votes on the calibration set's pairs, by slot."""
        return {slot: Orders(vote.ab, vote.ba) for slot, vote in self.cast[judge].items() if vote.ab}

    @cached_property
    def _unprobed_gate(self) -> Gate:
        return gate(self.scale, self.truths, self.votes, self.rules, self.origins)

    @cached_property
    def probes_due(self) -> dict[str, list[tuple[Mark, int]]]:
        """What each judge that would otherwise be eligible is to be probed with: items, and their use."""
        due = {}
        for judge in () if self.rules.paper else self._unprobed_gate.eligible:
            if judge in self.at_hand:
                votes = self.origins.fair_to([judge], list(zip(self.tested, self.votes[judge], strict=True)))
                right = {
                    mark.item: mark for mark, vote in votes if makes_a_probe(self.scale, mark.truth, vote)
                }
                due[judge] = [(right[item], use) for item, use in chosen_probes(right)]
        return due

    def probe_votes(self, judge: str, kind: ProbeKind) -> list[Any]:
        """None for each that it has not been asked."""
        return [
            self.probed[judge].get((mark.slot, use, kind)) for mark, use in self.probes_due.get(judge, ())
        ]

    def awaits_probes(self, judge: str) -> bool:
        return any(vote is None for kind in ProbeKind for vote in self.probe_votes(judge, kind))

    @cached_property
    def probe_scores(self) -> dict[str, ProbeScores]:
        return {
            judge: {
                kind: ProbeScore.of(
                    self.scale, (vote and vote.label for vote in self.probe_votes(judge, kind))
                )
                for kind in ProbeKind
            }
            for judge in self.probes_due
        }

    @cached_property
    def gate(self) -> Gate:
        if all(score.holds for scores in self.probe_scores.values() for score in scores.values()):
            return self._unprobed_gate
        return gate(self.scale, self.truths, self.votes, self.rules, self.origins, self.probe_scores)

    @cached_property
    def jury_errors(self) -> PassFailTable:
        if not self.gate.panel:
            return PassFailTable()
        panel, fair = self.gate.panel, self.origins.fair_to
        return PassFailTable.of(
            self.scale, fair(panel, self.truths), fair(panel, jury_verdicts(self.votes, panel))
        )

    def jury_record(self, *, fresh: bool) -> tuple[list[str], list[str | None]]:
        """The truths and the jury's verdicts, on this run's random labels or else on all the others."""
        panel, fair = self.gate.panel, self.origins.fair_to
        chosen = [bool(mark.random) is fresh for mark in fair(panel, self.tested)]
        truths, verdicts = fair(panel, self.truths), fair(panel, jury_verdicts(self.votes, panel))
        return list(compress(truths, chosen)), list(compress(verdicts, chosen))

    @cached_property
    def contradicted(self) -> bool:
        """Whether this run's random labels contradict what the others say of the seated jury."""
        return contradicts(*(PassFailTable.of(self.scale, *self.jury_record(fresh=x)) for x in (True, False)))

    @cached_property
    def fewest_random(self) -> int:
        """How many random labels a rate needs before it rests on them, and not on the jury's error rates."""
        if not self.gate.panel or not can_correct(self.jury_errors) or self.contradicted:
            return 1
        fair = self.origins.fair_to(self.gate.panel, self.tested)
        return fewest_random_labels(others=sum(not mark.random for mark in fair))

    @cached_property
    def reviewers_labels(self) -> list[dict[str, str]]:
        return [json.loads(mark.human) for mark in self.marks if mark.seen]


def _conversations(connection: Connection, key: RevisionKey, slots: list[int]) -> dict[int, str]:
    query = select(responses.c.position, responses.c.conversation).where(
        key.of_run.owns(responses), among(responses.c.position, slots), responses.c.conversation.is_not(None)
    )
    return {row.position: row.conversation for row in connection.execute(query)}


class Trials:
    def __init__(self, connection: Connection, key: RevisionKey, suite: Suite, plan: Plan) -> None:
        self.stopped = 0
        self.orders = RunOrders(connection, key)
        stopped_slots = set(plan.stopped_slots)
        self._suite = suite
        self._rubrics = {rubric.name: rubric for rubric in suite.rubrics}
        self._conversations: dict[int, str] = {}
        self.by_group: dict[tuple[str, str], Trial] = {}
        self.marks: dict[tuple[int, str], Mark] = {}
        columns = [column for column in marks.c if column.name not in ("project", "run", "revision")]
        for mark in connection.execute(
            select(*columns).where(key.owns(marks)).order_by(marks.c.slot, marks.c.rubric)
        ):
            rubric = self._rubrics[mark.rubric]
            if not tests_judges(mark.item, rubric, mark.slot in stopped_slots):
                self.stopped += takes_labels(mark.item, rubric)
                continue
            self.marks[mark.slot, mark.rubric] = mark
            self.of(mark.rubric, mark.locale).marks.append(mark)
        slots = sorted({slot for (slot, _), mark in self.marks.items() if mark.truth or mark.regression_for})
        query = select(
            *votes.c[
                "slot",
                "rubric",
                "judge",
                "label",
                "cause",
                "served_model",
                "adaptations",
                "version",
                "ab",
                "ba",
            ]
        )
        for some in in_pages(slots, PAGE):
            page = query.where(key.owns(votes), among(votes.c.slot, some))
            self._conversations.update(_conversations(connection, key, some))
            for vote in connection.execute(page):
                if tested := self.marks.get((vote.slot, vote.rubric)):
                    self.of(vote.rubric, tested.locale).hear(tested, vote)
        query = select(*probes.c["slot", "rubric", "judge", "kind", "use", "label", "cause", "served_model"])
        for vote in connection.execute(query.where(key.owns(probes))):
            if tested := self.marks.get((vote.slot, vote.rubric)):
                self.of(vote.rubric, tested.locale).probed[vote.judge][vote.slot, vote.use, vote.kind] = vote

    def of(self, rubric: str, locale: str) -> Trial:
        group = rubric, gate_locale(self._suite, locale)
        if group not in self.by_group:
            rules = Rules(self._suite.min_macro_f1, paper=self._suite.gate == "paper")
            self.by_group[group] = Trial(
                self._rubrics[rubric],
                rules,
                judge_models(self._suite, self._rubrics[rubric]),
                self._suite.judges,
                conversations=self._conversations,
            )
        return self.by_group[group]
