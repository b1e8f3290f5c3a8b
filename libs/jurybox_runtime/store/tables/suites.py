"""The suites that are kept on a server. The gateway writes these."""

from sqlalchemy import Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, project_table, value

suites = project_table(
    "suites",
    key("id"),
    value("name"),
    value("etag"),
    value("update_time", Double),
    value("body", LargeBinary),
    Index("suites_by_name", "project", "name", unique=True),
)
suite_files = project_table(
    "suite_files", key("id"), key("role", Integer), key("name"), value("body", LargeBinary)
)
# What the files hold. Each part is a PutSuiteFilesRequest with one document, or a megabyte of rows.
suite_parts = project_table(
    "suite_parts",
    key("id"),
    key("role", Integer),
    key("name"),
    key("number", Integer),
    value("body", LargeBinary),
)
