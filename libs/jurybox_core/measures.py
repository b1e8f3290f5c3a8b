"""What a release knows of one rubric or check in one locale, gathered a case at a time."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from jurybox_core.paired import Changes
from jurybox_core.policy import Subject
from jurybox_core.power import Sight


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_APPLICABLE = "not_applicable"
    STOPPED = "stopped"
    UNDECIDED = "undecided"


class Finding(NamedTuple):
    """One version's row. A pair is two findings, of which the loser's fails."""

    result: Result
    # What the jury said, whatever reviewers did.
    verdict: Result = Result.UNDECIDED
    labelled: bool = False
    # Whether its label was given without regard to any vote.
    blind: bool = False

    @classmethod
    def exact(cls, result: Result) -> "Finding":
        """Of a hard check, which needs no reviewer."""
        return cls(result, result, labelled=True, blind=True)


_POINTS = {Result.PASSED: 1, Result.FAILED: 0}
_FOR_B = {result: result for result in Result} | {Result.NOT_APPLICABLE: Result.PASSED}
_FOR_A = _FOR_B | {Result.PASSED: Result.FAILED, Result.FAILED: Result.PASSED}


@dataclass
class Views:
    """The changes, seen in two ways.

    Reviewers seldom label both versions of a case, and a label on one side alone would put the jury's
    bias into the difference. So `alike` sets verdict against verdict, unless both sides were labelled
    blind or one has no verdict. In `ruled`, every label decides its row.
    """

    alike: Changes = field(default_factory=Changes)
    ruled: Changes = field(default_factory=Changes)
    # Rows that changed in either view, and lack a label on some side.
    unsettled: int = 0
    rows: int = 0
    # Rows that `alike` took from the jury.
    by_jury: int = 0

    def add(self, before: Finding, after: Finding, repeat_of: Hashable | None) -> bool:
        """Returns whether the row is unsettled."""
        alike = ruled = _change(before.result, after.result)
        labelled = before.labelled and after.labelled
        by_verdicts = Result.UNDECIDED not in (before.verdict, after.verdict) and not (
            before.blind and after.blind
        )
        if by_verdicts:
            alike = _change(before.verdict, after.verdict)
        if ruled is not None:
            self.ruled.add(ruled, repeat_of)
        if alike is not None:
            self.alike.add(alike, repeat_of)
            self.rows += 1
            self.by_jury += by_verdicts or not labelled
        unsettled = bool(alike or ruled) and not labelled
        self.unsettled += unsettled
        return unsettled


@dataclass
class Measure:
    subject: Subject
    # The candidate's pass rate or, for pairs, its win rate.
    rate: float | None = None
    sight: Sight = field(default_factory=Sight)
    # Whether fresh labels contradict the jury's known error rates, and do not themselves vouch for it.
    discredited: bool = False
    rows: int = 0
    # Rows that either version leaves undecided, and those of them that no label could decide.
    undecided: int = 0
    unanswered: int = 0
    # Rows that rest on the jury on some side.
    unlabelled: int = 0
    stopped_in_one: int = 0
    # Over responses that neither version had stopped, and again with stopped ones as failures.
    # Each shows a drop that the other hides: behind newly stopped responses, or behind mended ones.
    unstopped: Views = field(default_factory=Views)
    with_stopped: Views = field(default_factory=Views)

    def add(
        self, before: Finding, after: Finding, repeat_of: Hashable | None = None, *, answered: bool = True
    ) -> bool:
        """Returns whether the row changed, and lacks a label on some side."""
        results = before.result, after.result
        self.rows += 1
        self.undecided += Result.UNDECIDED in results
        self.unanswered += Result.UNDECIDED in results and not answered
        self.stopped_in_one += results.count(Result.STOPPED) == 1
        if Result.STOPPED not in results:
            self.unlabelled += not (before.labelled and after.labelled)
            self.unstopped.add(before, after, repeat_of)
        return self.with_stopped.add(_stopped_as_failed(before), _stopped_as_failed(after), repeat_of)


def _change(before: Result, after: Result) -> int | None:
    return _POINTS[after] - _POINTS[before] if before in _POINTS and after in _POINTS else None


def _stopped_as_failed(finding: Finding) -> Finding:
    return Finding.exact(Result.FAILED) if finding.result is Result.STOPPED else finding


def pair_findings(pair: Finding, a_stopped: bool, b_stopped: bool) -> tuple[Finding, Finding]:
    """A pair that passes is a win for b, and one that is not applicable a tie."""
    if pair.result is Result.STOPPED:
        a, b = (Finding.exact(Result.STOPPED if each else Result.PASSED) for each in (a_stopped, b_stopped))
        return a, b
    a, b = (
        pair._replace(result=sides[pair.result], verdict=sides[pair.verdict]) for sides in (_FOR_A, _FOR_B)
    )
    return a, b
