"""Changing a golden set. Each change is a new version, and every earlier one stays readable."""

import time
from collections.abc import Iterable
from itertools import islice

from sqlalchemy import Connection, bindparam, func, insert, select, update

from jurybox.selection import is_selected
from jurybox_proto.bus_pb2 import GoldenImport
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, APPROVAL_PENDING, GoldenChange, GoldenEntry
from jurybox_proto.service_pb2 import ApproveGoldenRequest
from jurybox_runtime.store.golden import PAGE, GoldenSet, kind_of, name_of
from jurybox_runtime.store.statements import Values, execute_all, lock
from jurybox_runtime.store.tables import golden, golden_changes, uploads


def store_upload(connection: Connection, project: str, source: str, request: GoldenImport) -> GoldenChange:
    query = select(uploads.c.body).where(uploads.c.project == project, uploads.c.upload == request.upload)
    entries = map(GoldenEntry.FromString, connection.scalars(query.order_by(uploads.c.number)))
    return change(connection, GoldenSet(project, request.suite), source, entries)


def approve(connection: Connection, project: str, source: str, request: ApproveGoldenRequest) -> GoldenChange:
    golden_set, names = GoldenSet(project, request.suite), set(request.names)

    def decided() -> Iterable[GoldenEntry]:
        for entry in golden_set.entries(connection, request.kind):
            named = name_of(entry) in names if names else entry.approval == APPROVAL_PENDING
            if named and is_selected(entry.record, request.filter):
                entry.approval = request.approval
                yield entry

    return change(connection, golden_set, source, decided())


def change(
    connection: Connection, golden_set: GoldenSet, source: str, entries: Iterable[GoldenEntry]
) -> GoldenChange:
    """Store the entries, once for each `source`."""
    lock(connection, golden_set.project, "golden", golden_set.suite)
    earlier = select(golden_changes.c.body).where(
        golden_set.owns(golden_changes), golden_changes.c.source == source
    )
    if (body := connection.scalar(earlier)) is not None:
        return GoldenChange.FromString(body)
    made = GoldenChange(version=golden_set.version(connection) + 1)
    last_place = connection.scalar(select(func.max(golden.c.place)).where(golden_set.owns(golden))) or 0
    remaining = iter(entries)
    while page := list(islice(remaining, PAGE)):
        _store_page(connection, golden_set, page, made, last_place)
    made.version -= not (made.added or made.changed)
    values = {
        "source": source,
        "version": made.version,
        "create_time": time.time(),
        "body": made.SerializeToString(),
    }
    connection.execute(insert(golden_changes), vars(golden_set) | values)
    return made


def _store_page(
    connection: Connection,
    golden_set: GoldenSet,
    entries: list[GoldenEntry],
    made: GoldenChange,
    last_place: int,
) -> None:
    current = golden_set.owns(golden), golden.c.until.is_(None)
    query = select(*golden.c["kind", "name", "place", "approval", "body"]).where(*current)
    query = query.where(
        golden.c.kind.in_({kind_of(each) for each in entries}),
        golden.c.name.in_([name_of(each) for each in entries]),
    )
    known = {(row.kind, row.name): row for row in connection.execute(query)}
    new: list[Values] = []
    ended: list[Values] = []
    for entry in entries:
        kind, name = kind_of(entry), name_of(entry)
        old = known.get((kind, name))
        approval = entry.approval or (old.approval if old else APPROVAL_APPROVED)
        entry.ClearField("approval")
        if old and old.approval == approval and GoldenEntry.FromString(old.body) == entry:
            made.unchanged += 1
            continue
        if old:
            made.changed += 1
            ended.append({"of_kind": kind, "of_name": name})
        else:
            made.added += 1
        place = old.place if old else last_place + made.added
        values = {"kind": kind, "name": name, "since": made.version, "place": place, "approval": approval}
        new.append({**vars(golden_set), **values, "body": entry.SerializeToString()})
    that_entry = golden.c.kind == bindparam("of_kind"), golden.c.name == bindparam("of_name")
    execute_all(connection, update(golden).where(*current, *that_entry).values(until=made.version), ended)
    execute_all(connection, insert(golden), new)
