"""When the judges may be looked at: only at the end of a step of labelling."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from jurybox_annotation.drawing import Drawn, step_name
from jurybox_annotation.marks import Mark, given_time
from jurybox_core.sampling import LABELLED_SHARE
from jurybox_core.steps import look_numbers

Skipped = Collection[tuple[str, str]]


def number_looks(marks: Sequence[Mark], run: str, order: Sequence[Drawn], skipped: Skipped) -> None:
    """Set `look` on the marks of one rubric and locale, given the run's random order there."""
    seen = [mark for mark in marks if mark.seen]
    ends: dict[str, float] = defaultdict(float)
    for mark in seen:
        ends[mark.latest.step] = max(ends[mark.latest.step], given_time(mark.latest))
    for step in {row.step for row in order}:
        ends.pop(step_name(run, step), None)
    closings = [*ends.values(), *_closings({mark.slot: mark for mark in seen}, order, skipped)]
    times = [given_time(mark.latest) for mark in seen]
    for mark, look in zip(seen, look_numbers(times, closings), strict=True):
        mark.look = look


def _closings(marks: dict[int, Mark], order: Sequence[Drawn], skipped: Skipped) -> Iterator[float]:
    """A step of this run's sample ends once reviewers have reached its last item, and labelled nine in ten.

    Ending at any nine in ten would allow a look after each of its last few labels.
    """
    for _, rows in groupby(order, lambda row: row.step):
        step = list(rows)
        labelled = [marks[row.position] for row in step if row.position in marks]
        complete, last = {mark.slot for mark in labelled if mark.complete}, step[-1]
        reached = last.position in complete or (last.rubric, last.item) in skipped
        if reached and len(complete) >= LABELLED_SHARE * len(step):
            yield max(given_time(mark.latest) for mark in labelled)
