"""Cases and personas with their approval, as files: their usual columns, and `state`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from jurybox.errors import InputError, suggestion
from jurybox.records import read_records, read_rows, write_records, write_rows
from jurybox_proto import golden_pb2
from jurybox_proto.golden_pb2 import Approval, GoldenEntry
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Persona

STATE = "state"
APPROVALS = {
    golden_pb2.APPROVAL_PENDING: "pending",
    golden_pb2.APPROVAL_APPROVED: "approved",
    golden_pb2.APPROVAL_REJECTED: "rejected",
}
_BY_NAME = {"": golden_pb2.APPROVAL_UNSPECIFIED, **{name: approval for approval, name in APPROVALS.items()}}
_PERSONA_COLUMNS = ("name", "background", "style")


def approval_named(name: str, place: str = "--state") -> Approval.ValueType:
    if (approval := _BY_NAME.get(name.strip().lower())) is None:
        raise InputError(f"{place}: {name!r} is not a state. {suggestion(name, APPROVALS.values())}")
    return approval


def read_cases(path: Path, columns: Mapping[str, str]) -> Iterator[GoldenEntry]:
    state = columns.get(STATE, STATE).casefold()
    for record in read_records(path, {ours: theirs for ours, theirs in columns.items() if ours != STATE}):
        entry = GoldenEntry(record=record, place=record.place)
        for name in [name for name in record.fields if name.casefold() == state]:
            entry.approval = approval_named(record.fields[name], record.place)
            del entry.record.fields[name]
        yield entry


def write_cases(path: Path, entries: Iterable[GoldenEntry]) -> int:
    def with_state(entry: GoldenEntry) -> Record:
        entry.record.fields[STATE] = APPROVALS[entry.approval]
        return entry.record

    return write_records(
        path,
        map(with_state, entries),
        first=["id", STATE, "input"],
        choices={STATE: list(APPROVALS.values())},
    )


def read_personas(path: Path, columns: Mapping[str, str]) -> Iterator[GoldenEntry]:
    for place, row in read_rows(path, required="name", known=(*_PERSONA_COLUMNS, STATE), columns=columns):
        persona = Persona(**{name: str(row.get(name) or "").strip() for name in _PERSONA_COLUMNS})
        yield GoldenEntry(
            persona=persona, approval=approval_named(str(row.get(STATE) or ""), place), place=place
        )


def write_personas(path: Path, entries: Iterable[GoldenEntry]) -> int:
    rows = (
        {name: getattr(entry.persona, name) or None for name in _PERSONA_COLUMNS}
        | {STATE: APPROVALS[entry.approval]}
        for entry in entries
    )
    return write_rows(path, rows, first=[*_PERSONA_COLUMNS, STATE], choices={STATE: list(APPROVALS.values())})
