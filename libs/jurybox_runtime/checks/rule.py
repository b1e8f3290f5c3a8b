"""The shape of a check's rule, and the wording of its outcome."""

from collections.abc import Callable, Iterable

from jurybox_proto import check_pb2
from jurybox_proto.check_pb2 import CheckOutcome
from jurybox_proto.record_pb2 import Record

Rule = Callable[[Record], CheckOutcome]

_MOST_PROBLEMS = 5


def outcome_of(problems: Iterable[str] = (), doubts: Iterable[str] = ()) -> CheckOutcome:
    """Failed on any problem, else unscored on any doubt, else passed. Reads no more than it reports."""
    if reason := _listed(problems):
        return CheckOutcome(status=check_pb2.CHECK_STATUS_FAILED, reason=reason)
    if reason := _listed(doubts):
        return CheckOutcome(status=check_pb2.CHECK_STATUS_UNSCORED, reason=reason)
    return CheckOutcome(status=check_pb2.CHECK_STATUS_PASSED)


def not_applicable(reason: str) -> CheckOutcome:
    return CheckOutcome(status=check_pb2.CHECK_STATUS_NOT_APPLICABLE, reason=reason)


def _listed(findings: Iterable[str]) -> str:
    distinct: list[str] = []
    for finding in map(_shortened, findings):
        if finding in distinct:
            continue
        if len(distinct) == _MOST_PROBLEMS:
            return "; ".join([*distinct, "and more"])
        distinct.append(finding)
    return "; ".join(distinct)


def _shortened(finding: str) -> str:
    """Findings quote the response, which may be huge or hold what a database refuses."""
    if len(finding) > 240:
        finding = f"{finding[:140]}…{finding[-99:]}"
    return finding.replace("\0", "\ufffd").encode(errors="replace").decode()
