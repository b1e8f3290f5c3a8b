"""The tables that the generator writes."""

from sqlalchemy import Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, optional, project_table, run_table, value

# Each state that an entry has had. Rows are only added, and read by ranges of places: with a second
# index to choose from, PostgreSQL takes the wrong one until it has statistics.
golden = project_table(
    "golden",
    key("suite"),
    key("kind", Integer),
    key("place", Integer),  # counts the entries of its kind from 1, with no gaps
    key("since", Integer),  # the version that brought this state
    value("approval", Integer),
    value("body", LargeBinary),
)
# Where each entry is, by a hash of its id or name.
golden_names = project_table(
    "golden_names", key("suite"), key("kind", Integer), key("name"), value("place", Integer)
)
golden_changes = project_table(
    "golden_changes",
    key("suite"),
    key("source"),  # the task or run that made it, so that none is made twice
    value("version", Integer),
    value("create_time", Double),
    value("body", LargeBinary),
)
generations = run_table("generations", value("body", LargeBinary))
drafts = run_table(
    "drafts",
    key("slot", Integer),
    value("state"),
    optional("number", Integer),  # counts the drafts that this round writes
    value("body", LargeBinary),
    Index("drafts_by_number", "project", "run", "number"),
)
