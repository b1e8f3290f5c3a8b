"""Cases and personas with their approval, as files: their usual columns, and `state`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from jurybox.errors import InputError, suggestion
from jurybox.records import read_rows, write_records, write_rows
from jurybox.records.from_row import KNOWN, record_from_row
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
    state, lacks_state = columns.get(STATE, STATE).strip().casefold(), True
    others = {ours: theirs for ours, theirs in columns.items() if ours != STATE}
    for place, row in read_rows(path, required="input", known=KNOWN, columns=others):
        approval = golden_pb2.APPROVAL_UNSPECIFIED
        for name in [name for name in row if name.casefold() == state]:
            approval, lacks_state = approval_named(str(row.pop(name) or ""), place), False
        try:
            record = record_from_row(row, place)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        yield GoldenEntry(record=record, approval=approval, place=place, columns=_full_names(tuple(row)))
    # A row of JSON may leave a key out, so only the whole file can show that a column is missing.
    if lacks_state and STATE in columns:
        raise InputError(
            f"{path.name}: 'state' is mapped to the column {columns[STATE]!r}, which is not there. "
            "Correct the mapping."
        )


@lru_cache(maxsize=100)
def _full_names(columns: tuple[str, ...]) -> list[str]:
    """The user's own columns are members of `fields`."""
    return [
        name if name in KNOWN or f"{name.partition('.')[0]}.*" in KNOWN else f"fields.{name}"
        for name in columns
    ]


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
            persona=persona,
            approval=approval_named(str(row.get(STATE) or ""), place),
            place=place,
            columns=[name for name in _PERSONA_COLUMNS if name in row],
        )


def write_personas(path: Path, entries: Iterable[GoldenEntry]) -> int:
    rows = (
        {name: getattr(entry.persona, name) or None for name in _PERSONA_COLUMNS}
        | {STATE: APPROVALS[entry.approval]}
        for entry in entries
    )
    return write_rows(path, rows, first=[*_PERSONA_COLUMNS, STATE], choices={STATE: list(APPROVALS.values())})
