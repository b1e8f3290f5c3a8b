"""A release's report, arranged for reading. The page, the terminal and the Markdown share it."""

from dataclasses import dataclass
from typing import NamedTuple

from jurybox.suite.settled import PAIRWISE
from jurybox_core.conclusion import too_many_undecided
from jurybox_core.policy import ALL_LOCALES, CHECK, PAIRS, RUBRIC, points
from jurybox_gateway.pages.rendering import stated
from jurybox_proto.release_pb2 import ComparedRow, Comparison, ReleasePart
from jurybox_proto.report_pb2 import Rate, Report, RubricResult

HEADLINES = {
    "ship": "Ship: the policy holds",
    "block": "Block: the policy fails",
    "review": "Review: no trustworthy answer yet",
}
ROW_TITLES = {
    "veto_new": "New veto failures",
    "veto_unconfirmed": "New veto failures that only the jury found",
    "veto_undecided": "Undecided veto rows",
    "veto_overturned": "Veto failures that reviewers overturned",
    "veto_shared": "Veto failures that the baseline also has",
    "newly_failing": "Newly failing",
    "newly_fixed": "Newly fixed",
}
RESULTS = {
    "steady": "No significant drop",
    "dropped": "Dropped",
    "tolerated": "Tolerated drop",
    "disputed": "Disputed",
}


class Line(NamedTuple):
    """A comparison with both versions' rates. For pairs, `after` is the win rate."""

    comparison: Comparison
    before: Rate | None
    after: Rate | None
    rubric: RubricResult | None

    @property
    def change(self) -> str:
        change: float | None = stated(self.comparison, "change")
        if change is None:
            return "not measured"
        return ("+" * (round(change, 3) > 0) + points(change)).replace("-", "−")

    @property
    def detectable(self) -> str:
        drop = stated(self.comparison, "detectable_drop")
        return "none" if drop is None else points(drop)

    @property
    def result(self) -> str:
        if self.tells_nothing:
            return "Cannot tell" if self.comparison.cases else "Not compared"
        return RESULTS[self.comparison.result]

    @property
    def tells_nothing(self) -> bool:
        """Finding no drop says nothing where none could be caught, or too many cases are undecided."""
        found, counts = self.comparison, self.rubric and self.rubric.counts
        undecided = counts is not None and too_many_undecided(counts.undecided, counts.cases)
        blind = undecided or not found.HasField("detectable_drop")
        return not found.cases or (found.result == "steady" and blind)

    @property
    def over_all_locales(self) -> bool:
        return self.comparison.locale == ALL_LOCALES

    @property
    def moved(self) -> bool:
        """Whether it is worth a line where space is short."""
        return self.comparison.kind != CHECK or bool(self.comparison.worse or self.comparison.better)


class Group(NamedTuple):
    kind: str
    title: str
    total: int
    rows: list[ComparedRow]


@dataclass(frozen=True)
class ReleaseView:
    report: Report

    @property
    def headline(self) -> str:
        return HEADLINES[self.report.decision]

    @property
    def sensitivity(self) -> str:
        drop = stated(self.report.release, "detectable_drop")
        if drop is None:
            return "For some rubric or check, these cases and this jury could not catch a drop of any size."
        pooled = any(each.calibration.pooled for each in self.report.rubrics) or any(
            each.locale == ALL_LOCALES and each.result == "steady" for each in self.report.release.comparisons
        )
        return (
            f"In any rubric or check{', over all locales' if pooled else ' and locale'}, these cases and "
            f"this jury would catch a drop of {points(drop)} 80% of the time. A smaller one may go unseen."
        )

    @property
    def proviso(self) -> str:
        """For a release that ships on responses that it kept, where no commit ties them to the code."""
        report = self.report
        if report.decision != "ship" or report.revision == 1 or report.release.order.commit:
            return ""
        began = f"{report.start_time.ToDatetime():%H:%M UTC on %d %b %Y}"
        return (
            f"This holds for the candidate as it was when the release began, at {began}. "
            "If it has changed since, do not ship it: start a new release."
        )

    @property
    def has_vetoes(self) -> bool:
        return any(each.veto for each in self.report.checks) or any(each.veto for each in self.report.rubrics)

    def lines(self, *kinds: str) -> list[Line]:
        """Those that count stopped responses as failures are shown only where they found something."""
        before, after = _rates(self.report.baseline), _rates(self.report)
        rubrics = {(each.name, each.locale): each for each in self.report.rubrics}
        lines = []
        for each in self.report.release.comparisons:
            name = each.kind, each.name, each.locale
            if each.kind in kinds and not each.with_stopped:
                rubric = None if each.kind == CHECK else rubrics.get((each.name, each.locale))
                lines.append(Line(each, before.get(name), after.get(name), rubric))
            elif each.kind in kinds and each.result != "steady":
                lines.append(Line(each, None, None, None))
        return lines

    def parts_to_label(self) -> list[ReleasePart]:
        """Those that have work for reviewers, the baseline last."""
        baseline, *others = self.report.release.parts
        return [part for part in (*others, baseline) if part.to_review or part.to_label] or others[:1]

    def groups(self, *, vetoes: bool) -> list[Group]:
        findings = self.report.release
        return [
            Group(kind, title, findings.row_counts[kind], [row for row in findings.rows if row.kind == kind])
            for kind, title in ROW_TITLES.items()
            if kind in findings.row_counts and kind.startswith("veto") == vetoes
        ]


def _rates(report: Report) -> dict[tuple[str, str, str], Rate]:
    """A check's rate is exact, so its interval is a point."""
    rates = {
        (PAIRS if each.mode == PAIRWISE else RUBRIC, each.name, each.locale): each.pass_rate
        for each in report.rubrics
        if each.HasField("pass_rate")
    }
    for check in report.checks:
        if (rate := stated(check, "pass_rate")) is not None:
            rates[CHECK, check.name, check.locale] = Rate(value=rate, low=rate, high=rate)
    return rates
