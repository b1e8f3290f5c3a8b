"""Reads and writes record files: JSON, separated text and workbooks."""

from jurybox.records.columns import SharedNames
from jurybox.records.locales import normal_locale
from jurybox.records.reading import read_records, read_rows
from jurybox.records.to_row import record_to_json
from jurybox.records.values import passages, tool_calls
from jurybox.records.writing import write_records, write_rows

__all__ = [
    "SharedNames",
    "normal_locale",
    "passages",
    "read_records",
    "read_rows",
    "record_to_json",
    "tool_calls",
    "write_records",
    "write_rows",
]
