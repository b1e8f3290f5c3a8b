"""The tables that the judge-runner writes."""

from sqlalchemy import Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, optional, revision_table, value

votes = revision_table(
    "votes",
    key("slot", Integer),
    key("rubric"),
    key("judge"),
    value("version"),
    value("epoch"),
    optional("label"),
    optional("cause", Integer),
    value("served_model"),
    value("adaptations"),  # one to a line
    value("body", LargeBinary),
)
