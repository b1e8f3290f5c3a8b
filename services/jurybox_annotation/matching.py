"""Drawing one rubric's sample, and matching its stored labels to a run's responses."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

from jurybox.suite.settled import gate_locale, rubric_version
from jurybox_annotation.labels import Label
from jurybox_annotation.marks import Mark
from jurybox_core.sampling import random_stretch
from jurybox_proto.record_pb2 import CHOSEN_RANDOM
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import keys_that_apply
from jurybox_runtime.store.rows import Outline


class RubricMatching:
    """Sees each case once, and holds only the sample and the labelled items."""

    def __init__(self, suite: Suite, rubric: Rubric, run: str, stored: dict[str, list[Label]]) -> None:
        self._suite = suite
        self._rubric = rubric
        self._run = run
        self._stored = stored
        self._version = rubric_version(rubric)
        self._matched: set[str] = set()
        self._drawn_for: set[int] = set()
        self._marks: dict[int, Mark] = {}
        self._samples: dict[str, list[tuple[int, int, str, str]]] = defaultdict(list)

    def add(self, outline: Outline, priority: int) -> None:
        if outline.item is None:
            return
        keys = [key for key in keys_that_apply(outline.item) if key in self._stored] if self._stored else []
        repeat = not self._matched.isdisjoint(keys)
        self._matched.update(keys)
        if not outline.open_to(self._rubric):
            return
        sample = self._samples[gate_locale(self._suite, outline.locale)]
        # Random labels can reach past the sample, but not much further than there are labels.
        room = self._suite.sample_size + 2 * len(self._stored)
        push = heapq.heappush if len(sample) < room else heapq.heappushpop
        push(sample, (-priority, outline.position, outline.item, outline.locale))
        if keys:
            labels = [label for key in reversed(keys) for label in self._stored[key]]
            mark = self._mark(outline.position, outline.item, outline.locale, labels)
            mark.planted = False  # the application really said it
            if repeat:  # one text is one test of a judge, however many cases gave it
                mark.truth, mark.human = None, {}
            self._marks[outline.position] = mark

    def marks(self, slots: dict[str, int], *, every_locale: bool) -> Iterator[Mark]:
        """`slots` numbers the labelled items from outside the run, for all rubrics together.

        Those in a locale that the run has no case in are left out, unless `every_locale` is set.
        """
        for sample in self._samples.values():
            self._mark_sample(sorted(sample, reverse=True))
        yield from self._marks.values()
        for item, labels in sorted(self._stored.items()):
            wanted = every_locale or gate_locale(self._suite, labels[-1].locale) in self._samples
            if wanted and item not in self._matched:
                mark = self._mark(slots.setdefault(item, -1 - len(slots)), item, labels[-1].locale, labels)
                if mark.seen or mark.set_aside:
                    yield mark

    def _mark_sample(self, order: list[tuple[int, int, str, str]]) -> None:
        size = min(self._suite.sample_size, len(order))
        for _, position, item, locale in order[:size]:
            self._marks.setdefault(position, Mark(position, self._rubric.name, item, locale)).sampled = True
        marks = [self._marks.get(position) for _, position, _, _ in order]
        labelled = [bool(mark and mark.seen) for mark in marks]
        stretch = random_stretch(labelled, [position in self._drawn_for for _, position, _, _ in order], size)
        for mark in filter(None, marks[:stretch]):
            mark.random = mark.seen

    def _mark(self, slot: int, item: str, locale: str, labels: list[Label]) -> Mark:
        current = [label for label in labels if label.rubric_version == self._version]
        mark = Mark(slot, self._rubric.name, item, locale, set_aside=not current)
        mark.apply(current)
        if any(
            label.chosen == CHOSEN_RANDOM and (label.run, label.position) == (self._run, slot)
            for label in current
        ):
            self._drawn_for.add(slot)
        return mark
