"""A suite's golden set, as services read it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, func, select

from jurybox.batches import in_pages
from jurybox_core.digest import digest
from jurybox_proto import golden_pb2
from jurybox_proto.golden_pb2 import Approval, EntryKind, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Persona, Suite
from jurybox_runtime.store.rows import among
from jurybox_runtime.store.tables.generator import golden, golden_changes, golden_names

PAGE = 2000


def kind_of(entry: GoldenEntry) -> EntryKind.ValueType:
    return golden_pb2.ENTRY_KIND_PERSONA if entry.HasField("persona") else golden_pb2.ENTRY_KIND_CASE


def name_of(entry: GoldenEntry) -> str:
    return entry.persona.name or entry.record.id


@dataclass(frozen=True)
class GoldenSet:
    project: str
    suite: str

    def owns(self, table: Table) -> Any:
        return (table.c.project == self.project) & (table.c.suite == self.suite)

    def version(self, connection: Connection) -> int:
        return (
            connection.scalar(select(func.max(golden_changes.c.version)).where(self.owns(golden_changes)))
            or 0
        )

    def page(
        self, connection: Connection, kind: EntryKind.ValueType, version: int, after: int
    ) -> list[tuple[int, GoldenEntry]]:
        """Entries with their places, from the one after that place."""
        return list(
            self._at(connection, kind, range(after + 1, after + PAGE + 1), golden.c.since <= version).items()
        )

    def size(self, connection: Connection, kind: EntryKind.ValueType) -> int:
        return (
            connection.scalar(
                select(func.max(golden.c.place)).where(self.owns(golden), golden.c.kind == kind)
            )
            or 0
        )

    def named(
        self, connection: Connection, kind: EntryKind.ValueType, names: Collection[str]
    ) -> dict[str, tuple[int, GoldenEntry]]:
        """Those of the entries that exist, with their places."""
        query = select(golden_names.c.place).where(self.owns(golden_names), golden_names.c.kind == kind)
        hashes = sorted(map(digest, names))
        found: dict[str, tuple[int, GoldenEntry]] = {}
        for some in in_pages(hashes, PAGE):
            places = connection.scalars(query.where(golden_names.c.name.in_(some))).all()
            found |= {
                name_of(entry): (place, entry) for place, entry in self._at(connection, kind, places).items()
            }
        return found

    def entries(self, connection: Connection, kind: EntryKind.ValueType) -> Iterator[GoldenEntry]:
        version, after = self.version(connection), 0
        while page := self.page(connection, kind, version, after):
            yield from (entry for _, entry in page)
            after = page[-1][0]

    def cases(
        self, connection: Connection, *approvals: Approval.ValueType
    ) -> Iterator[tuple[Record, Approval.ValueType]]:
        """The cases in those states. The cases of a rejected persona count as rejected."""
        rejected = {
            name
            for name, entry in self._personas(connection).items()
            if entry.approval == golden_pb2.APPROVAL_REJECTED
        }
        for entry in self.entries(connection, golden_pb2.ENTRY_KIND_CASE):
            if rejected and entry.record.fields.get("persona") in rejected:
                entry.approval = golden_pb2.APPROVAL_REJECTED
            if entry.approval in approvals:
                yield entry.record, entry.approval

    def personas_to_write_for(self, connection: Connection, suite: Suite) -> list[Persona]:
        """The suite's own and the approved ones or, with none of those, the pending ones."""
        stored = self._personas(connection)
        known = stored | {
            persona.name: GoldenEntry(persona=persona, approval=golden_pb2.APPROVAL_APPROVED)
            for persona in suite.personas
        }
        approved, pending = (
            [entry.persona for entry in known.values() if entry.approval == approval]
            for approval in (golden_pb2.APPROVAL_APPROVED, golden_pb2.APPROVAL_PENDING)
        )
        return approved or pending

    def _at(
        self, connection: Connection, kind: EntryKind.ValueType, places: Collection[int], *conditions: Any
    ) -> dict[int, GoldenEntry]:
        query = select(*golden.c["place", "approval", "body"]).where(
            self.owns(golden), golden.c.kind == kind, among(golden.c.place, places), *conditions
        )
        states = connection.execute(query.order_by(golden.c.place, golden.c.since))
        entries = {}
        for place, approval, body in {state.place: state for state in states}.values():
            entries[place] = GoldenEntry.FromString(body)
            entries[place].approval = approval
        return entries

    def _personas(self, connection: Connection) -> dict[str, GoldenEntry]:
        return {name_of(entry): entry for entry in self.entries(connection, golden_pb2.ENTRY_KIND_PERSONA)}
