"""Chooses the cases that a report embeds, from a stream of items of any length."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from jurybox_gateway.pages.case_view import CaseViewer, locale_of
from jurybox_gateway.pages.clipping import shorten
from jurybox_gateway.pages.findings import Finder, Finding, Kind
from jurybox_gateway.pages.rendering import encode, macro
from jurybox_gateway.pages.sample import FairSample
from jurybox_proto.item_pb2 import Item
from jurybox_proto.report_pb2 import Report

# Mail servers commonly refuse 10 MB, and an attachment grows by a third on the way.
BUDGET_BYTES = 4_000_000
MAX_CASES = 1_000
MAX_TAG_CHOICES = 200
# When space runs out, veto failures get this many times the share of any other kind.
VETO_WEIGHT = 16


class _Group(NamedTuple):
    finding: Finding
    locale: str


class EmbeddedCase(NamedTuple):
    position: int
    findings: list[Finding]
    locale: str
    tags: list[str]
    html: bytes

    @property
    def markup(self) -> Markup:
        return Markup(self.html.decode())


@dataclass(frozen=True)
class Selection:
    """The embedded cases, the most serious first, and the number that they were chosen from."""

    cases: list[EmbeddedCase]
    found: int
    found_by_kind: Counter[Kind]

    @property
    def kinds(self) -> list[tuple[Kind, int, int]]:
        """Each kind that occurs, with its cases here and in the whole run."""
        here = Counter(kind for case in self.cases for kind in {finding.kind for finding in case.findings})
        return [(kind, here[kind], found) for kind, found in sorted(self.found_by_kind.items())]

    @property
    def rubrics(self) -> list[str]:
        return sorted({finding.rubric for case in self.cases for finding in case.findings} - {""})

    @property
    def checks(self) -> list[str]:
        return sorted({finding.check for case in self.cases for finding in case.findings} - {""})

    @property
    def locales(self) -> list[str]:
        return sorted({case.locale for case in self.cases})

    @property
    def tags(self) -> list[str]:
        commonest = Counter(tag for case in self.cases for tag in case.tags).most_common(MAX_TAG_CHOICES)
        return sorted(tag for tag, _ in commonest)


class CaseList:
    """Gathers each case's items, and keeps a fair sample of the cases that have findings."""

    def __init__(self, report: Report) -> None:
        self._finder = Finder(report)
        self._viewer = CaseViewer(report)
        self._sample: FairSample[_Group, EmbeddedCase] = FairSample(BUDGET_BYTES, _weight)
        self._found = 0
        self._found_by_kind: Counter[Kind] = Counter()
        self._items: list[Item] = []
        self._findings: set[Finding] = set()

    def add(self, item: Item) -> None:
        findings = self._finder.findings(item)
        if not findings:
            return
        if self._items and not self._continues_case(item):
            self._close_case()
        self._items.append(item)
        self._findings.update(findings)

    def selection(self) -> Selection:
        if self._items:
            self._close_case()
        cases = sorted(self._sample, key=lambda case: (case.findings[0].kind, case.position))
        return Selection(cases, self._found, self._found_by_kind)

    def _continues_case(self, item: Item) -> bool:
        record = self._items[0].record
        return (
            item.record.id == record.id
            and item.record.response == record.response
            and all(item.rubric != held.rubric for held in self._items)
        )

    def _close_case(self) -> None:
        items, findings = self._items, sorted(self._findings)
        self._items, self._findings = [], set()
        self._found += 1
        self._found_by_kind.update({finding.kind for finding in findings})

        locale = locale_of(items[0])
        ticket = _ticket(self._found)
        # Filed under a lesser finding, a veto failure could be dropped along with that group.
        claims = [finding for finding in findings if finding.kind is Kind.VETO] or findings
        group = self._sample.place_for((_Group(finding, locale) for finding in claims), ticket)
        if group is None:
            return
        # Rendered now, so that the budget counts real bytes and a huge response is let go at once.
        view = self._viewer.view(items, findings)
        html = encode(macro("item.html", "case_row")(view))
        case = EmbeddedCase(self._found, findings, locale, [shorten(tag) for tag in view.tags], html)
        self._sample.keep(group, ticket, case, max(len(html), BUDGET_BYTES // MAX_CASES))


def _weight(group: _Group) -> int:
    return VETO_WEIGHT if group.finding.kind is Kind.VETO else 1


def _ticket(position: int) -> int:
    """A hash, since files are often sorted by topic and the first cases would all be alike."""
    return int.from_bytes(hashlib.blake2b(position.to_bytes(8), digest_size=8).digest())
