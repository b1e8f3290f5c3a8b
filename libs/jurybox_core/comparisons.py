"""Testing all of a release's rubrics, checks and locales together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from jurybox_core.measures import Measure, Views
from jurybox_core.paired import SIGNIFICANCE, Shift, significant_drops, tarone_level, unspent
from jurybox_core.policy import ALL_LOCALES, CHECK, LARGEST_UNSEEN_DROP, Policy, Subject
from jurybox_core.power import Sight, cases_needed, detectable_drop


class Trend(StrEnum):
    STEADY = "steady"
    DROPPED = "dropped"
    TOLERATED = "tolerated"
    # One view shows a drop, and the other does not.
    DISPUTED = "disputed"


@dataclass(frozen=True)
class Comparison:
    measure: Measure
    with_stopped: bool
    shift: Shift
    # On the reviewers' scale.
    change: float | None
    trend: Trend
    detectable_drop: float | None
    # How many cases would catch the largest drop that may go unseen, where these would not.
    cases_needed: int | None
    # For one over all locales, the subjects that it is made of.
    members: tuple[Subject, ...]


@dataclass(frozen=True)
class _View:
    shift: Shift
    sight: Sight

    @property
    def change(self) -> float | None:
        if not self.shift.cases or self.sight.strength <= 0:
            return None
        return max(-1, min(1, self.shift.net / self.shift.cases / self.sight.strength))

    def trend(self, significant: bool, tolerated: float) -> Trend:
        if not significant:
            return Trend.STEADY
        within = tolerated and self.change is not None and round(-self.change - tolerated, 9) <= 0
        return Trend.TOLERATED if within else Trend.DROPPED


class _Test(NamedTuple):
    measure: Measure
    with_stopped: bool
    views: Sequence[_View]
    tolerated: float
    members: tuple[Subject, ...] = ()


def compare(measures: Sequence[Measure], policy: Policy) -> list[Comparison]:
    """Each locale alone, and then all together, since a drop that is spread over them may show in none.

    The tests of all together get half of what the others leave of the 5%, and so cost those no power.
    They are returned only where they add something.
    """
    plain = [
        _Test(each, False, _views(each, each.unstopped), policy.tolerated_drop(each.subject))
        for each in measures
    ]
    tests = [*plain, *_with_stopped(plain)]
    found = list(_compared(tests, (SIGNIFICANCE, SIGNIFICANCE)))
    dropped = {each.measure.subject for each in found if each.trend is Trend.DROPPED}
    spare = [unspent([test.views[side].shift for test in tests]) / 2 for side in (0, 1)]
    return found + [
        each
        for each in _compared(list(_over_all_locales(plain, policy)), spare)
        if policy.pool_locales or (each.trend is not Trend.STEADY and dropped.isdisjoint(each.members))
    ]


def _compared(tests: Sequence[_Test], allowed: Sequence[float]) -> Iterator[Comparison]:
    """`allowed` is the chance of any false alarm among them, for each view."""
    drops = [significant_drops([test.views[side].shift for test in tests], allowed[side]) for side in (0, 1)]
    least_ps = [test.views[0].shift.least_p for test in tests]
    for index, (measure, with_stopped, views, tolerated, members) in enumerate(tests):
        trend, other = (views[side].trend(drops[side][index], tolerated) for side in (0, 1))
        if (trend is Trend.DROPPED) != (other is Trend.DROPPED):
            trend = Trend.DISPUTED
        shift, sight = views[0].shift, views[0].sight
        level = tarone_level([0, *least_ps[:index], *least_ps[index + 1 :]], allowed[0])
        detectable = detectable_drop(shift, sight, level)
        too_few = detectable is None or detectable > LARGEST_UNSEEN_DROP
        needed = cases_needed(LARGEST_UNSEEN_DROP, shift, sight, level) if too_few else None
        yield Comparison(measure, with_stopped, shift, views[0].change, trend, detectable, needed, members)


def _with_stopped(plain: Sequence[_Test]) -> Iterator[_Test]:
    """A drop that the policy tolerates in a check must not block by way of the responses that it stops."""
    of_checks: dict[str, float] = defaultdict(float)
    for test in plain:
        of_checks[test.measure.subject.locale] += test.tolerated * (test.measure.subject.kind == CHECK)
    for measure, _, _, tolerated, _ in plain:
        if measure.stopped_in_one:
            views = _views(measure, measure.with_stopped)
            # The change is scaled up for the jury's errors, but a stop is exact.
            strength = views[0].sight.strength
            excused = of_checks[measure.subject.locale] / strength if strength > 0 else 0
            yield _Test(measure, True, views, tolerated + excused)


def _over_all_locales(plain: Sequence[_Test], policy: Policy) -> Iterator[_Test]:
    """A locale with a tolerance of its own is left out."""
    groups: dict[Subject, list[_Test]] = defaultdict(list)
    for test in plain:
        whole = test.measure.subject._replace(locale=ALL_LOCALES)
        if test.tolerated == policy.tolerated_drop(whole) and test.views[0].shift.cases:
            groups[whole].append(test)
    for whole, tests in groups.items():
        if len(tests) > 1:
            views = [_together([test.views[side] for test in tests]) for side in (0, 1)]
            members = tuple(test.measure.subject for test in tests)
            yield _Test(Measure(whole), False, views, tests[0].tolerated, members)


def _together(views: Sequence[_View]) -> _View:
    shift = sum((view.shift for view in views[1:]), views[0].shift)
    worse = sum(view.sight.worse * view.shift.cases for view in views) / max(shift.cases, 1)
    better = sum(view.sight.better * view.shift.cases for view in views) / max(shift.cases, 1)
    return _View(shift, Sight(worse, better))


def _views(measure: Measure, views: Views) -> tuple[_View, _View]:
    """Once reviewers have labelled both sides of every change, their rulings are the only view."""
    sight = measure.sight.with_reviewers(1 - views.by_jury / views.rows if views.rows else 0)
    ruled = _View(views.ruled.shift(), sight)
    return _View(views.alike.shift(), sight) if views.unsettled else ruled, ruled
