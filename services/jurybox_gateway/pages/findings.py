"""Why a case deserves a reader's attention."""

from enum import IntEnum
from typing import NamedTuple

from jurybox_core.retrieval import MISSED
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_UNSCORED
from jurybox_proto.item_pb2 import (
    FAILURE_CAUSE_MISSING,
    ITEM_STATUS_SPLIT,
    ITEM_STATUS_STOPPED,
    ITEM_STATUS_UNSCORED,
    Item,
    Vote,
)
from jurybox_proto.report_pb2 import Report


class Kind(IntEnum):
    """The kinds of finding, the most serious first."""

    VETO = 1
    FAILED = 2
    STOPPED = 3
    NEVER_RETRIEVED = 4
    ANSWERED_WRONGLY = 5
    SPLIT = 6
    DISAGREEMENT = 7
    UNSCORED = 8
    UNSCORED_VOTE = 9

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def title(self) -> str:
        return "Veto failure" if self is Kind.VETO else self.name.replace("_", " ").capitalize()


class Finding(NamedTuple):
    """One thing found, under a rubric or a check. With neither, the target gave no response."""

    kind: Kind
    rubric: str = ""
    check: str = ""


class Finder:
    """Reads the findings off a run's items."""

    def __init__(self, report: Report) -> None:
        self._veto_rubrics = {rubric.name for rubric in report.rubrics if rubric.veto}
        self._veto_checks = {check.name for check in report.checks if check.veto}

    def findings(self, item: Item) -> list[Finding]:
        """Those about the response itself are equal under every rubric, so a set holds them once."""
        if item.HasField("failure"):
            return [Finding(Kind.UNSCORED)]
        found = [Finding(kind, rubric=item.rubric) for kind in self._under_rubric(item)]
        for outcome in item.checks:
            if outcome.status == CHECK_STATUS_FAILED:
                found.append(Finding(Kind.STOPPED, check=outcome.name))
                if outcome.name in self._veto_checks:
                    found.append(Finding(Kind.VETO, check=outcome.name))
            elif outcome.status == CHECK_STATUS_UNSCORED:
                found.append(Finding(Kind.UNSCORED, check=outcome.name))
        if item.retrieval:
            cause = Kind.NEVER_RETRIEVED if item.retrieval == MISSED else Kind.ANSWERED_WRONGLY
            found += [each._replace(kind=cause) for each in found if each.kind in (Kind.FAILED, Kind.STOPPED)]
        return found

    def _under_rubric(self, item: Item) -> list[Kind]:
        status = item.status
        if status == ITEM_STATUS_STOPPED or not item.rubric:
            return []
        kinds = []
        if not item.passed and item.HasField("passed"):
            kinds.append(Kind.FAILED)
            if item.rubric in self._veto_rubrics:
                kinds.append(Kind.VETO)
        if status == ITEM_STATUS_SPLIT:
            kinds.append(Kind.SPLIT)
        if item.disagreement:
            kinds.append(Kind.DISAGREEMENT)
        if status == ITEM_STATUS_UNSCORED:
            kinds.append(Kind.UNSCORED)
        elif any(map(_went_wrong, item.votes)):
            kinds.append(Kind.UNSCORED_VOTE)
        return kinds


def _went_wrong(vote: Vote) -> bool:
    """A vote that was never asked for, or never recorded, has no reply worth reading."""
    return vote.HasField("failure") and vote.failure.cause != FAILURE_CAUSE_MISSING
