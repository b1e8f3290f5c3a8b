"""Every table, under its one writer. Times are seconds since 1970.

Users' text lives in protobuf blobs, which hold NUL on both databases. A blob is each table's last
column, so that SQLite can read the others without it.
"""

from jurybox_runtime.store.tables import (
    aggregator,
    annotation,
    collector,
    gateway,
    generator,
    judge_runner,
    people,
    projects,
    releases,
    runtime,
    suites,
)
from jurybox_runtime.store.tables.columns import metadata

__all__ = [
    "aggregator",
    "annotation",
    "collector",
    "gateway",
    "generator",
    "judge_runner",
    "metadata",
    "people",
    "projects",
    "releases",
    "runtime",
    "suites",
]
