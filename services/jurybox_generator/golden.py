"""Changing a golden set. Each change is a new version, and every earlier one stays readable."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing

from sqlalchemy import Connection, insert, select

from jurybox.selection import is_selected
from jurybox_generator.standing import StandingEntries
from jurybox_proto.bus_pb2 import GoldenImport
from jurybox_proto.golden_pb2 import APPROVAL_APPROVED, APPROVAL_PENDING, GoldenChange, GoldenEntry
from jurybox_proto.service_pb2 import ApproveGoldenRequest
from jurybox_runtime.store.golden import GoldenSet, kind_of, name_of
from jurybox_runtime.store.statements import execute_all, lock
from jurybox_runtime.store.tables.gateway import uploads
from jurybox_runtime.store.tables.generator import golden, golden_changes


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
    connection: Connection,
    golden_set: GoldenSet,
    source: str,
    entries: Iterable[GoldenEntry],
    *,
    only_new: bool = False,
) -> GoldenChange:
    """Store the entries, which have distinct names, once for each `source`."""
    lock(connection, golden_set.project, "golden", golden_set.suite)
    earlier = select(golden_changes.c.body).where(
        golden_set.owns(golden_changes), golden_changes.c.source == source
    )
    if (body := connection.scalar(earlier)) is not None:
        return GoldenChange.FromString(body)
    made = GoldenChange(version=golden_set.version(connection) + 1)
    with closing(StandingEntries(connection, golden_set)) as standing:
        states = _new_states(standing, entries, made, only_new=only_new)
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


def _new_states(
    standing: StandingEntries, entries: Iterable[GoldenEntry], made: GoldenChange, *, only_new: bool
) -> Iterator[dict[str, object]]:
    for entry in entries:
        place, old = standing.place_for(entry)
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
