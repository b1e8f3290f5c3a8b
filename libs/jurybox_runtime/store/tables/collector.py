"""The tables that the collector writes."""

from sqlalchemy import Boolean, Double, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, optional, run_table, value

responses = run_table(
    "responses",
    key("position", Integer),
    value("revision", Integer),  # the last to have asked for it or checked it
    optional("item"),  # the content key; null without an answer
    optional("cause", Integer),  # why there is no answer
    value("stopped", Boolean),
    optional("latency_ms", Double),
    optional("context_source"),  # "target", "case" or "knowledge"
    optional("conversation"),  # a hash of the name of the conversation that the case is a turn of
    value("checks_digest"),
    value("checks", LargeBinary),
    value("body", LargeBinary),
)
