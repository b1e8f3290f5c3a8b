"""A few bytes on each entry of a golden set, so that a page of 100,000 is found without reading them all."""

import threading
from bisect import bisect_right
from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, select

from jurybox.selection import DIMENSIONS, is_selected
from jurybox_gateway.conventions.page_tokens import number_in
from jurybox_gateway.suites.golden_groups import Group, Standing
from jurybox_proto.golden_pb2 import (
    APPROVAL_REJECTED,
    ENTRY_KIND_CASE,
    ENTRY_KIND_PERSONA,
    GoldenEntry,
)
from jurybox_proto.suites_pb2 import GoldenQuery, ListGoldenRequest, ListGoldenResponse
from jurybox_runtime.store.golden import GoldenSet, name_of
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.tables.generator import golden

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000
SEARCHED_CHARACTERS = 500


class Line(NamedTuple):
    place: int
    name: str
    searched: str
    group: int


class GoldenIndex:
    """A golden set only gains rows, so the index reads just those that are newer than it."""

    def __init__(self, golden_set: GoldenSet) -> None:
        self._golden = golden_set
        self._lock = threading.RLock()
        self._version = 0
        self._groups: dict[Group, int] = {}
        self._lines: dict[int, dict[int, Line]] = {ENTRY_KIND_CASE: {}, ENTRY_KIND_PERSONA: {}}
        self._standing = {kind: Standing([], Counter(), set()) for kind in self._lines}

    def find(self, connection: Connection, query: GoldenQuery) -> tuple[int, list[Line]]:
        """The set's version, and what the query finds in it."""
        with self._lock:
            self._catch_up(connection)
            kind, search = _kind(query), query.search.strip().casefold()
            groups = {
                number
                for number, group in self._standing[kind].groups.items()
                if query.approval in (0, group.approval)
                and (not query.filter.conditions or is_selected(group.as_case(), query.filter))
            }
            lines = [line for line in self._lines[kind].values() if line.group in groups]
            lines = [line for line in lines if search in line.searched] if search else lines
            return self._version, [line for line in lines if line.name == query.name] if query.name else lines

    def page(self, connection: Connection, request: ListGoldenRequest) -> ListGoldenResponse:
        size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        kind, after = _kind(request.query), number_in(request.page_token, default=-1)
        with self._lock:
            version, lines = self.find(connection, request.query)
            start = bisect_right(lines, after, key=lambda line: line.place) + request.skip
            end = start + size
            return ListGoldenResponse(
                entries=self.entries(connection, kind, lines[start:end]),
                next_page_token=str(lines[end - 1].place) if end < len(lines) else "",
                total=len(lines),
                version=version,
                states=self.states(connection, kind),
                values=self._standing[kind].values,
            )

    def entries(self, connection: Connection, kind: int, lines: list[Line]) -> list[GoldenEntry]:
        query = select(golden.c.place, golden.c.body).where(
            self._golden.owns(golden),
            golden.c.kind == kind,
            among(golden.c.place, [each[0] for each in lines]),
        )
        with self._lock:
            query = query.where(golden.c.since <= self._version).order_by(golden.c.place, golden.c.since)
            bodies, groups = dict(connection.execute(query).tuples().all()), self._standing[kind].groups
            entries = [GoldenEntry.FromString(bodies[line.place]) for line in lines]
            for entry, line in zip(entries, lines, strict=True):
                entry.approval = groups[self._lines[kind][line.place].group].approval  # type: ignore[assignment]
        return entries

    def states(self, connection: Connection, kind: int) -> Counter[str]:
        with self._lock:
            self._catch_up(connection)
            return self._standing[kind].states

    def approved_by_locale(self, connection: Connection) -> Counter[str]:
        with self._lock:
            self._catch_up(connection)
            return self._standing[ENTRY_KIND_CASE].approved_by_locale()

    def _catch_up(self, connection: Connection) -> None:
        version = self._golden.version(connection)
        if version <= self._version:
            return
        query = select(*golden.c["kind", "place", "approval", "body"]).where(
            self._golden.owns(golden), golden.c.since.between(self._version + 1, version)
        )
        query = query.order_by(*golden.c["kind", "place", "since"]).execution_options(yield_per=2000)
        for _, states in groupby(connection.execute(query), itemgetter(0, 1)):
            *_, (kind, place, approval, body) = states  # only an entry's latest state counts
            entry = GoldenEntry.FromString(body)
            case, name = entry.record, name_of(entry)
            fields = case.fields
            dimensions = tuple(fields.get(each, "") for each in DIMENSIONS) if fields else _NO_DIMENSIONS
            group = Group(approval, case.locale, tuple(case.tags), dimensions)
            searched = f"{name}\n{(case.input or entry.persona.background)[:SEARCHED_CHARACTERS]}".casefold()
            number = self._groups.setdefault(group, len(self._groups))
            self._lines[kind][place] = Line(place, name, searched, number)
        groups, personas = list(self._groups), self._lines[ENTRY_KIND_PERSONA].values()
        rejected = {line.name for line in personas if groups[line.group].approval == APPROVAL_REJECTED}
        self._standing = {
            kind: Standing(groups, Counter(each.group for each in lines.values()), rejected)
            for kind, lines in self._lines.items()
        }
        self._version = version


_NO_DIMENSIONS = ("",) * len(DIMENSIONS)


def _kind(query: GoldenQuery) -> int:
    return ENTRY_KIND_PERSONA if query.kind == ENTRY_KIND_PERSONA else ENTRY_KIND_CASE
