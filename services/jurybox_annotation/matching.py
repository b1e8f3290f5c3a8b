"""Drawing one rubric's sample, and matching its stored labels to a run's responses."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from jurybox.suite.settled import PAIRWISE, gate_locale
from jurybox_annotation.drawing import MOST_STEPS, Drawn, Group
from jurybox_annotation.labels import Label
from jurybox_annotation.looks import Skipped, number_looks
from jurybox_annotation.marks import Mark, Marker, labels_for
from jurybox_core.sampling import random_stretch
from jurybox_core.tuned import tuned_key, tuned_keys
from jurybox_proto.record_pb2 import CHOSEN_RANDOM
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.rows import Outline


class RubricMatching:
    """Sees each case once, and holds only the start of the random order and the labelled items."""

    def __init__(
        self,
        suite: Suite,
        rubric: Rubric,
        run: str,
        stored: dict[str, list[Label]],
        steps: Mapping[Group, int],
    ) -> None:
        self._suite = suite
        self._rubric = rubric
        self._run = run
        self._stored = stored
        self._steps = steps
        self._marker = Marker(suite, rubric)
        self._tuned_on = tuned_keys(suite.judges, rubric.judges)
        self._matched: set[str] = set()
        self._marks: dict[int, Mark] = {}
        self._samples: dict[str, list[tuple[int, int, str, str]]] = defaultdict(list)

    def add(self, outline: Outline, priority: int) -> None:
        if outline.item is None:
            return
        keys = [key for key in keys_that_apply(outline.item) if key in self._stored] if self._stored else []
        if not outline.open_to(self._rubric):
            self._matched.update(keys)
            return
        sample = self._samples[gate_locale(self._suite, outline.locale)]
        # Random labels can reach past the last step, but not much further than there are labels.
        room = self._suite.sample_size * MOST_STEPS + 2 * len(self._stored)
        push = heapq.heappush if len(sample) < room else heapq.heappushpop
        push(sample, (-priority, outline.position, outline.item, outline.locale))
        if keys:
            labels = labels_for(outline.item, self._stored)
            mark = self._marker.mark(outline.position, outline.item, outline.locale, labels)
            mark.planted = False  # the application really said it
            if not self._matched.isdisjoint(keys):  # one text is one test, however many cases gave it
                mark.truth, mark.human = None, {}
            self._marks[outline.position] = mark
            self._matched.update(keys)

    def expect(self, locales: Iterable[str]) -> None:
        """In place of `add`, for a target that has yet to answer. It will give no pairs."""
        if self._rubric.mode != PAIRWISE:
            self._samples.update({gate_locale(self._suite, locale): [] for locale in locales})

    def order(self) -> Iterator[Drawn]:
        return (row for locale in self._samples for row in self._order(locale) if row.step <= MOST_STEPS)

    def marks(
        self, slots: dict[str, int], regressions: Mapping[str, str], skipped: Skipped, spec: RunSpec
    ) -> list[Mark]:
        """`slots` numbers the labelled items from outside the run, for all rubrics together.

        Those in a locale that the run has no case in are left out, unless it only tests judges.
        """
        orders = {locale: self._order(locale) for locale in self._samples}
        for order in filter(None, orders.values()):
            self._mark_sample(order)
        found = [*self._marks.values(), *self._from_outside(slots, regressions, spec)]
        for item, mark in {mark.item: mark for mark in reversed(found) if mark.label}.items():
            mark.regression_for = regressions.get(item, "")

        def locale_of(mark: Mark) -> str:
            return gate_locale(self._suite, mark.locale)

        for locale, marks in groupby(sorted(found, key=locale_of), locale_of):
            number_looks(list(marks), self._run, orders.get(locale, []), skipped)
        return found

    def _from_outside(
        self, slots: dict[str, int], regressions: Mapping[str, str], spec: RunSpec
    ) -> Iterator[Mark]:
        """A label from the review queue tests no judge, but a tuning may learn from it."""
        every_locale, tunes = spec.calibrate_only, spec.order.HasField("tuning")
        in_run = {mark.item for mark in self._marks.values()}
        for item in sorted((self._stored.keys() - self._matched) | (regressions.keys() - in_run)):
            alone = item not in self._stored or item in self._matched
            labels = labels_for(item, self._stored) if alone else self._stored[item]
            if labels and (every_locale or gate_locale(self._suite, labels[-1].locale) in self._samples):
                mark = self._marker.mark(slots[item], item, labels[-1].locale, labels)
                if alone:  # a regression item, whose labels test the judges elsewhere if they do at all
                    yield Mark(mark.slot, mark.rubric, item, mark.locale, label=mark.label)
                elif mark.seen or mark.set_aside or item in regressions or tunes:
                    yield mark

    def _order(self, locale: str) -> list[Drawn]:
        size = self._suite.sample_size
        return [
            Drawn(self._rubric.name, position, locale, own_locale, rank // size + 1, -negated, item)
            for rank, (negated, position, item, own_locale) in enumerate(
                sorted(self._samples[locale], reverse=True)
            )
        ]

    def _mark_sample(self, order: list[Drawn]) -> None:
        sample = [row for row in order if row.step <= self._steps[row.group]]
        for row in sample:
            self._marks.setdefault(
                row.position, Mark(row.position, row.rubric, row.item, row.locale)
            ).sampled = True
        marks = [self._marks.get(row.position) for row in order]
        labelled = [bool(mark and mark.seen) for mark in marks]
        drawn_for = [bool(mark and self._was_drawn(mark)) for mark in marks]
        # A step that is only begun must not cost the whole steps before it their standing.
        sizes = {min(self._suite.sample_size * step, len(sample)) for step in {row.step for row in sample}}
        for mark in filter(None, marks[: max(random_stretch(labelled, drawn_for, size) for size in sizes)]):
            # A tuned judge is right too often on what it learnt from. The rest are still a random sample.
            mark.random = mark.seen and tuned_key(mark.item) not in self._tuned_on

    def _was_drawn(self, mark: Mark) -> bool:
        return any(
            label.chosen == CHOSEN_RANDOM and (label.run, label.position) == (self._run, mark.slot)
            for label in mark.blind.values()
        )
