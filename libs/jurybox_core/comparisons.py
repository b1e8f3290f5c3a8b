"""Testing all of a release's rubrics, checks and locales together."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from jurybox_core.measures import Measure, Views
from jurybox_core.paired import Shift, significant_drops, tarone_level
from jurybox_core.policy import Policy
from jurybox_core.power import Sight, detectable_drop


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


def compare(measures: Sequence[Measure], policy: Policy) -> list[Comparison]:
    family = [(measure, False) for measure in measures]
    family += [(measure, True) for measure in measures if measure.stopped_in_one]
    views = [_views(measure, measure.with_stopped if flag else measure.unstopped) for measure, flag in family]
    drops = [significant_drops([both[side].shift for both in views]) for side in (0, 1)]
    least_ps = [first.shift.least_p for first, _ in views]
    comparisons = []
    for index, (measure, with_stopped) in enumerate(family):
        tolerated, first = policy.tolerated_drop(measure.subject), views[index][0]
        trend, other = (views[index][side].trend(drops[side][index], tolerated) for side in (0, 1))
        if (trend is Trend.DROPPED) != (other is Trend.DROPPED):
            trend = Trend.DISPUTED
        level = tarone_level([0, *least_ps[:index], *least_ps[index + 1 :]])
        detectable = detectable_drop(first.shift, first.sight, level)
        comparisons.append(Comparison(measure, with_stopped, first.shift, first.change, trend, detectable))
    return comparisons


def _views(measure: Measure, views: Views) -> tuple[_View, _View]:
    """Once reviewers have labelled both sides of every change, their rulings are the only view."""
    sight = measure.sight.with_reviewers(1 - views.by_jury / views.rows if views.rows else 0)
    ruled = _View(views.ruled.shift(), sight)
    return _View(views.alike.shift(), sight) if views.unsettled else ruled, ruled
