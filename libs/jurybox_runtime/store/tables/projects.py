"""Projects, and what governs them. The gateway writes these, and the runtime writes `monthly_spend`."""

from sqlalchemy import Boolean, Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, optional, project_table, run_table, value

# It always exists, and needs a row only for a budget.
DEFAULT_PROJECT = "default"
# Holds the rows that belong to no project. No project can have this name.
INSTALLATION = "*"

projects = project_table(
    "projects", optional("budget", Double), value("deleting", Boolean), value("create_time", Double)
)
tokens = project_table(
    "tokens",
    key("id"),
    value("digest"),
    value("name"),
    value("role", Integer),
    value("create_time", Double),
    value("expire_time", Double),
    Index("tokens_by_digest", "digest", unique=True),
)
# An id begins with the time, so the key is the log's order.
audit_events = project_table("audit_events", key("id"), value("body", LargeBinary))
# Runs that nobody can read any more, and whose rows are still being deleted.
deleted_runs = run_table("deleted_runs")
# Kept apart from runs, so that deleting one gives no money back.
monthly_spend = project_table("monthly_spend", key("month"), value("usd", Double))
