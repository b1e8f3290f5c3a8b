"""The tables that the gateway writes."""

from sqlalchemy import Boolean, Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import (
    key,
    optional,
    project_table,
    revision_table,
    run_table,
    value,
)

runs = run_table(
    "runs",
    value("kind", Integer),
    value("suite"),
    value("target"),
    value("identity"),  # what must be unchanged for the run to be resumed
    value("cases", Integer),
    value("cases_digest"),
    value("revision", Integer),  # the latest
    value("cancelled", Boolean),
    value("driver"),
    value("create_time", Double),
    value("update_time", Double),
    optional("parent"),  # the release that it is a part of
    optional("role"),  # which part
    optional("children"),  # a release's runs in their order, with spaces between
    Index("runs_by_identity", "project", "identity"),
    Index("runs_by_time", "project", "update_time"),
)
revisions = revision_table(
    "revisions",
    value("submission"),  # a hash of all that was submitted, or empty for a revision with later labels
    value("trace_context"),
    value("create_time", Double),
    value("spec", LargeBinary),
)
cases = run_table(
    "cases",
    key("position", Integer),
    value("locale"),
    value("tags"),  # a JSON list
    optional("rubrics"),  # in an audit, a JSON list of the rubrics that the case is under
    value("body", LargeBinary),
)
calibration_rows = revision_table("calibration_rows", key("number", Integer), value("body", LargeBinary))
# A knowledge base's passages, under its content hash. Each is a Passage whose id says where it stands.
knowledge = project_table("knowledge", key("digest"), key("number", Integer), value("body", LargeBinary))
# The calls that named a request id, with their answers.
receipts = project_table(
    "receipts",
    key("id"),
    value("content"),  # a hash of the call and its request
    value("due_time", Double),  # when the lease of the gateway that has it in hand ends
    optional("response", LargeBinary),
    Index("receipts_by_time", "project", "due_time"),
)
# Entries on their way to the generator's golden set.
uploads = project_table("uploads", key("upload"), key("number", Integer), value("body", LargeBinary))
