"""The tables that the runtime writes."""

from sqlalchemy import BigInteger, Boolean, Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import (
    key,
    optional,
    project_table,
    run_table,
    value,
)

work = project_table(
    "work",
    key("id"),
    value("run"),
    value("revision", Integer),
    value("driver"),
    value("topic"),
    value("trace_context"),
    value("attempts", Integer),
    optional("owner"),
    value("due_time", Double),  # when its lease ends or, unclaimed, when its message counts as lost
    value("stopped", Boolean),
    value("size", Integer),
    value("done", Integer),
    value("notice"),
    optional("outcome", LargeBinary),
    value("task", LargeBinary),
    Index("work_by_run", "project", "run"),
)
replies = project_table(
    "replies",
    key("key"),
    value("create_time", Double),
    value("body", LargeBinary),
)
spend = run_table(
    "spend",
    key("role"),
    key("name"),
    value("calls", Integer),
    value("cached", Integer),
    value("unpriced", Integer),
    value("input_tokens", BigInteger),
    value("output_tokens", BigInteger),
    value("usd", Double),
)
# Each process's latest group commit. These rows belong to no project.
journals = project_table("journals", key("id"), value("commit_time", Double))
endpoint_limits = project_table("endpoint_limits", key("key"), value("not_before", Double))
