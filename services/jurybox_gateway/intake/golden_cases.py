"""What the golden set adds to a run's cases, and what it takes from them."""

from collections.abc import Iterator

from jurybox_gateway.intake.cases import Cases
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, APPROVAL_PENDING, APPROVAL_REJECTED, Approval
from jurybox_proto.record_pb2 import Record

IDS_SHOWN = 3


class GoldenCases:
    def __init__(self, stored: Iterator[tuple[Record, Approval.ValueType, int]]) -> None:
        self.pending = 0
        self.rejected: set[str] = set()  # of the file's ids
        self._stored = stored
        self._differing: list[str] = []
        self._added = self._version = 0

    def join(self, cases: Cases) -> None:
        """Where an id is in both, the file gives the text, and the golden set a rejection or more tags."""
        for case, approval, version in self._stored:
            self._version = version
            if case.id not in cases:
                self.pending += approval == APPROVAL_PENDING
                if approval == APPROVAL_APPROVED:
                    case.place = f"the golden set, version {self._version}"
                    self._added += 1
                    cases.add(case)
            elif approval == APPROVAL_REJECTED:
                self.rejected.add(case.id)
            else:
                self._meet(cases, case, approved=approval == APPROVAL_APPROVED)

    def _meet(self, cases: Cases, kept: Record, *, approved: bool) -> None:
        same = {at: cases.spool[at] for at in cases.matching(kept)}
        if not any(case.record.reference.split() == kept.reference.split() for case in same.values()):
            self._differing.append(kept.id)
        for at, case in same.items():
            if approved and (new := [tag for tag in kept.tags if tag not in case.record.tags]):
                case.record.tags.extend(new)
                cases.spool[at] = case

    def notes(self) -> Iterator[str]:
        if self._added:
            yield (
                f"The cases include those approved in version {self._version} of the golden set "
                f"({self._added:,})."
            )
        if self.pending:
            yield f"Cases of the golden set that are still pending are left out ({self.pending:,})."
        if self.rejected:
            ids = some_ids(sorted(self.rejected))
            yield f"Cases of the file that the golden set rejects are left out ({ids})."
        if self._differing:
            yield (
                f"Cases have another input or reference in the golden set ({some_ids(self._differing)}). "
                "The file's text is used."
            )


def some_ids(ids: list[str]) -> str:
    return f"{len(ids):,}: {', '.join(ids[:IDS_SHOWN])}{', ...' * (len(ids) > IDS_SHOWN)}"
