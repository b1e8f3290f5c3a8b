"""Entries for a golden set, and decisions on them, checked before the generator sees them."""

import re
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert

from jurybox.errors import InputError, NotFoundError, suggestion
from jurybox_core.digest import digest
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.cases import MAX_CASES
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.golden_pb2 import Approval, GoldenEntry
from jurybox_proto.service_pb2 import ApproveGoldenRequest
from jurybox_runtime.store.content import conversation_key
from jurybox_runtime.store.golden import GoldenSet, kind_of, name_of
from jurybox_runtime.store.statements import execute_all
from jurybox_runtime.store.tables.gateway import uploads

MOST_NAMES_TO_SUGGEST = 50
# What spreadsheets and web pages leave in a name, where nobody can see it.
_ODD_SPACE = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_NO_WIDTH = re.compile("[\u200b\u2060\ufeff]")


class Entries:
    def __init__(self) -> None:
        self._spool = Spool(GoldenEntry)
        self._places: dict[tuple[int, str], str] = {}

    def add(self, entries: Iterable[GoldenEntry]) -> None:
        for entry in entries:
            place = entry.place or f"entry {len(self._spool) + 1}"
            with rows.at(place):
                self._check(entry, place)
            entry.ClearField("place")
            self._spool.append(entry)

    def finish(self) -> None:
        if not len(self._spool):
            raise InputError("There are no rows to import.")

    def store(self, connection: Connection, project: str, upload: str) -> None:
        values = (
            {"project": project, "upload": upload, "number": number, "body": entry.SerializeToString()}
            for number, entry in enumerate(self._spool)
        )
        execute_all(connection, insert(uploads), values)

    @staticmethod
    def discard(connection: Connection, project: str, upload: str) -> None:
        connection.execute(delete(uploads).where(uploads.c.project == project, uploads.c.upload == upload))

    def close(self) -> None:
        self._spool.close()

    def _check(self, entry: GoldenEntry, place: str) -> None:
        if entry.HasField("persona"):
            entry.persona.name = _plainly_spaced(entry.persona.name)
        else:
            record = entry.record
            record.id = _plainly_spaced(record.id)
            if "persona" in record.fields:
                record.fields["persona"] = _plainly_spaced(record.fields["persona"])
            rows.check_row(record)
            record.ClearField("place")
            # An id that comes from the text makes a second import of the same file change nothing.
            record.id = record.id or f"case-{digest(conversation_key(record), record.locale)[:10]}"
        name = name_of(entry)
        if not (name.strip() and name.isprintable()) or len(name) > rows.MAX_NAME_LENGTH:
            raise InputError(f"its id or name must be one line of at most {rows.MAX_NAME_LENGTH} characters.")
        if entry.approval not in Approval.values() or len(self._spool) == MAX_CASES:
            raise InputError(f"an import takes at most {MAX_CASES:,} entries, each in a known state.")
        # Ids that other programs make may differ in nothing but their letter case.
        key = kind_of(entry), name.casefold() if entry.HasField("persona") else name
        if earlier := self._places.get(key):
            raise InputError(f"{name!r} is repeated from {earlier}. Keep one, or give each its own id.")
        self._places[key] = place


def _plainly_spaced(name: str) -> str:
    return _ODD_SPACE.sub(" ", _NO_WIDTH.sub("", name)).strip()


def check_suite_name(name: str) -> str:
    if not (name.strip() and name.isprintable()):
        raise InputError("The request must name a suite.")
    return name


def check_decision(connection: Connection, golden_set: GoldenSet, request: ApproveGoldenRequest) -> None:
    if not request.approval or request.approval not in Approval.values():
        raise InputError("The request must say whether to approve, reject or leave pending.")
    found = golden_set.named(connection, request.kind, request.names)
    for name in sorted(set(request.names).difference(found)):
        few = golden_set.size(connection, request.kind) <= MOST_NAMES_TO_SUGGEST
        advice = suggestion(name, map(name_of, golden_set.entries(connection, request.kind))) if few else ""
        raise NotFoundError(
            f"The golden set of {golden_set.suite} has no {name!r}, so nothing was changed. {advice}"
        )
