"""A suite's golden set, as services read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, func, select

from jurybox_proto import golden_pb2
from jurybox_proto.golden_pb2 import Approval, EntryKind, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Persona, Suite
from jurybox_runtime.store.tables.generator import golden, golden_changes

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
        query = select(*golden.c["place", "approval", "body"]).where(
            self.owns(golden),
            golden.c.kind == kind,
            golden.c.place.between(after + 1, after + PAGE),
            golden.c.since <= version,
        )
        states = connection.execute(query.order_by(golden.c.place, golden.c.since))
        page = []
        for place, approval, body in {state.place: state for state in states}.values():
            entry = GoldenEntry.FromString(body)
            entry.approval = approval
            page.append((place, entry))
        return page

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

    def _personas(self, connection: Connection) -> dict[str, GoldenEntry]:
        return {name_of(entry): entry for entry in self.entries(connection, golden_pb2.ENTRY_KIND_PERSONA)}
