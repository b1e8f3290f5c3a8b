"""Choosing cases by tag, locale or dimension."""

from jurybox_proto.golden_pb2 import CaseFilter
from jurybox_proto.record_pb2 import Record

# The fields in which a generated case says what it was planned as.
DIMENSIONS = ("persona", "type", "scope", "style", "edge")


def dimension_tags(case: Record) -> list[str]:
    """A report breaks its results down by these, as it does by the case's own tags."""
    return (
        [f"{name}: {case.fields[name]}" for name in DIMENSIONS if case.fields.get(name)]
        if case.fields
        else []
    )


def is_selected(case: Record, selection: CaseFilter) -> bool:
    return all(
        {_plain(value) for value in _values(case, condition.name)}
        & {_plain(value) for value in condition.values}
        for condition in selection.conditions
    )


def _values(case: Record, name: str) -> list[str]:
    match name:
        case "id":
            return [case.id]
        case "tag":
            return list(case.tags)
        case "locale":
            return [case.locale, case.locale.partition("-")[0]]
    return [value for field, value in case.fields.items() if field.casefold() == name.casefold()]


def _plain(value: str) -> str:
    return value.strip().casefold().replace("_", "-")
