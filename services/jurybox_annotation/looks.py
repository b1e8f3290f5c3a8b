"""When the judges may be looked at: only at the end of a step of labelling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from jurybox_annotation.drawing import Drawn, step_name
from jurybox_annotation.marks import Mark, given_time
from jurybox_core.sampling import LABELLED_SHARE
from jurybox_core.steps import look_numbers


def number_looks(marks: Sequence[Mark], run: str, order: Sequence[Drawn]) -> None:
    """Set `look` on the marks of one rubric and locale, given the run's random order there."""
    seen = [mark for mark in marks if mark.seen]
    ends: dict[str, float] = defaultdict(float)
    for mark in seen:
        ends[mark.latest.step] = max(ends[mark.latest.step], given_time(mark.latest))
    for step in {row.step for row in order}:
        ends.pop(step_name(run, step), None)
    closings = [*ends.values(), *_closings({mark.slot: mark for mark in seen}, order)]
    times = [given_time(mark.latest) for mark in seen]
    for mark, look in zip(seen, look_numbers(times, closings), strict=True):
        mark.look = look


def _closings(marks: dict[int, Mark], order: Sequence[Drawn]) -> Iterator[float]:
    """A step of this run's sample ends with its last label, once nine in ten of its items have theirs."""
    steps: dict[int, list[Mark | None]] = defaultdict(list)
    for row in order:
        steps[row.step].append(marks.get(row.position))
    for step in steps.values():
        labelled = [mark for mark in step if mark]
        if sum(mark.complete for mark in labelled) >= LABELLED_SHARE * len(step):
            yield max(given_time(mark.latest) for mark in labelled)
