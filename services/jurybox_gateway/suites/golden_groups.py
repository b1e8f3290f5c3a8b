"""A golden set's entries in groups, and the counts that its pages show."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from jurybox.golden_files import APPROVALS
from jurybox.selection import DIMENSIONS
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, APPROVAL_REJECTED, DimensionCount
from jurybox_proto.record_pb2 import Record

MOST_VALUES = 200
_PERSONA = DIMENSIONS.index("persona")


class Group(NamedTuple):
    """All that a filter can tell apart. Many entries share one."""

    approval: int
    locale: str
    tags: tuple[str, ...]
    dimensions: tuple[str, ...]

    def as_case(self) -> Record:
        return Record(
            locale=self.locale, tags=self.tags, fields=dict(zip(DIMENSIONS, self.dimensions, strict=True))
        )


class Standing:
    """The groups that have entries at one version. Counted once, since each case may have its own tag."""

    def __init__(self, groups: list[Group], sizes: Counter[int], rejected_personas: set[str]) -> None:
        self._sizes = sizes
        self.groups = {number: groups[number] for number in sizes}
        for number, group in self.groups.items():
            if group.dimensions[_PERSONA] in rejected_personas:
                self.groups[number] = group._replace(approval=APPROVAL_REJECTED)

    @cached_property
    def states(self) -> Counter[str]:
        counts = Counter(dict.fromkeys(APPROVALS.values(), 0))
        for number, group in self.groups.items():
            counts[APPROVALS[group.approval]] += self._sizes[number]  # type: ignore[index]
        return counts

    @cached_property
    def values(self) -> list[DimensionCount]:
        counts: dict[str, Counter[str]] = {name: Counter() for name in ("locale", *DIMENSIONS, "tag")}
        for number, group in self.groups.items():
            dimensions = zip(DIMENSIONS, group.dimensions, strict=True)
            for name, value in ("locale", group.locale), *dimensions, *(("tag", tag) for tag in group.tags):
                if value:
                    counts[name][value] += self._sizes[number]
        return [
            DimensionCount(dimension=name, value=value, cases=cases)
            for name, values in counts.items()
            for value, cases in sorted(values.most_common(MOST_VALUES))
        ]

    def approved_by_locale(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for number, group in self.groups.items():
            if group.approval == APPROVAL_APPROVED:
                counts[group.locale] += self._sizes[number]
        return counts
