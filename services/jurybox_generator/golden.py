"""Changing a golden set. Each change is a new version, and every earlier one stays readable."""

import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby, islice

from sqlalchemy import Connection, insert, select

from jurybox.errors import ConflictError
from jurybox.selection import is_selected
from jurybox_core.digest import digest
from jurybox_proto.bus_pb2 import GoldenImport
from jurybox_proto.golden_pb2 import (
    APPROVAL_APPROVED,
    APPROVAL_PENDING,
    ENTRY_KIND_CASE,
    ENTRY_KIND_PERSONA,
    GoldenChange,
    GoldenEntry,
)
from jurybox_proto.service_pb2 import ApproveGoldenRequest
from jurybox_runtime.store.golden import PAGE, GoldenSet, kind_of, name_of
from jurybox_runtime.store.statements import execute_all, lock
from jurybox_runtime.store.tables.gateway import uploads
from jurybox_runtime.store.tables.generator import golden, golden_changes, golden_names

_Placed = tuple[GoldenEntry, int, GoldenEntry | None]


def store_upload(connection: Connection, project: str, source: str, request: GoldenImport) -> GoldenChange:
    query = select(uploads.c.body).where(uploads.c.project == project, uploads.c.upload == request.upload)
    entries = map(GoldenEntry.FromString, connection.scalars(query.order_by(uploads.c.number)))
    return change(connection, GoldenSet(project, request.suite), source, entries, etag=_etag(request))


def approve(connection: Connection, project: str, source: str, request: ApproveGoldenRequest) -> GoldenChange:
    golden_set, names = GoldenSet(project, request.suite), set(request.names)

    def decided() -> Iterable[GoldenEntry]:
        named = (entry for _, entry in golden_set.named(connection, request.kind, names).values())
        for entry in named if names else golden_set.entries(connection, request.kind):
            if (names or entry.approval == APPROVAL_PENDING) and is_selected(entry.record, request.filter):
                entry.approval = request.approval
                yield entry

    return change(connection, golden_set, source, decided(), etag=_etag(request))


def _etag(request: GoldenImport | ApproveGoldenRequest) -> int | None:
    return request.version if request.HasField("version") else None


def change(
    connection: Connection,
    golden_set: GoldenSet,
    source: str,
    entries: Iterable[GoldenEntry],
    *,
    only_new: bool = False,
    etag: int | None = None,
) -> GoldenChange:
    """Store the entries, which have distinct names, once for each `source`."""
    lock(connection, golden_set.project, "golden", golden_set.suite)
    earlier = select(golden_changes.c.body).where(
        golden_set.owns(golden_changes), golden_changes.c.source == source
    )
    if (body := connection.scalar(earlier)) is not None:
        return GoldenChange.FromString(body)
    latest = golden_set.version(connection)
    if etag not in (None, latest):
        raise ConflictError(
            f"The golden set is now at version {latest}, so nothing was changed. Read it again."
        )
    made = GoldenChange(version=latest + 1)
    states = _new_states(_placed(connection, golden_set, entries), made, only_new=only_new)
    execute_all(connection, insert(golden), (vars(golden_set) | state for state in states))
    made.version -= not (made.added or made.changed)
    values = {
        "source": source,
        "version": made.version,
        "create_time": time.time(),
        "body": made.SerializeToString(),
    }
    connection.execute(insert(golden_changes), vars(golden_set) | values)
    return made


def _placed(
    connection: Connection, golden_set: GoldenSet, entries: Iterable[GoldenEntry]
) -> Iterator[_Placed]:
    """Each entry with the place of its name and what stands there, or else a new place."""
    stored = {kind: golden_set.size(connection, kind) for kind in (ENTRY_KIND_CASE, ENTRY_KIND_PERSONA)}
    new_places = {kind: count(size + 1) for kind, size in stored.items()}
    for kind, alike in groupby(entries, kind_of):
        while page := list(islice(alike, PAGE)):
            known = golden_set.named(connection, kind, list(map(name_of, page))) if stored[kind] else {}
            new = {name: next(new_places[kind]) for name in map(name_of, page) if name not in known}
            rows = ({"kind": kind, "name": digest(name), "place": place} for name, place in new.items())
            execute_all(connection, insert(golden_names), (vars(golden_set) | row for row in rows))
            for entry in page:
                name = name_of(entry)
                yield (entry, *known[name]) if name in known else (entry, new[name], None)


def _new_states(
    placed: Iterable[_Placed], made: GoldenChange, *, only_new: bool
) -> Iterator[dict[str, object]]:
    for entry, place, old in placed:
        if old and entry.columns:
            _keep_other_columns(entry, old)
        entry.ClearField("columns")
        entry.approval = approval = entry.approval or (old.approval if old else APPROVAL_APPROVED)
        if old and (only_new or old == entry):
            made.unchanged += 1
            continue
        made.changed += old is not None
        made.added += old is None
        entry.ClearField("approval")
        key = {"kind": kind_of(entry), "place": place, "since": made.version}
        yield {**key, "approval": approval, "body": entry.SerializeToString()}


def _keep_other_columns(entry: GoldenEntry, old: GoldenEntry) -> None:
    given = set(entry.columns)
    content, stored = (
        getattr(each, "persona" if each.HasField("persona") else "record") for each in (entry, old)
    )
    for field, value in stored.ListFields():
        if field.name in given:
            continue
        if isinstance(value, Mapping):
            for member in value:
                if f"{field.name}.{member}" not in given:
                    getattr(content, field.name).setdefault(member, value[member])
        elif not getattr(content, field.name):
            content.MergeFrom(type(content)(**{field.name: value}))
