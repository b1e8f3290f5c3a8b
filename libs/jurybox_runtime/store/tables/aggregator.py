"""The tables that the aggregator writes."""

from sqlalchemy import BigInteger, Boolean, Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, optional, project_table, revision_table, value

progress = revision_table(
    "progress",
    value("state", Integer),
    value("reason"),
    value("stage", Integer),
    value("issued", Integer),
    value("passed_over"),
    value("done", Integer),
    value("total", Integer),
    value("to_collect", Integer),
    value("collect_issued", Integer),
    value("collected", Integer),
    optional("ending", LargeBinary),
    value("plan", LargeBinary),
)
epochs = project_table(
    "epochs",
    key("model"),
    value("start_time", Double),
    value("body", LargeBinary),
)
results = revision_table(
    "results",
    key("position", Integer),
    key("rubric"),
    value("locale"),
    value("status", Integer),
    optional("label"),
    value("disagreement", Boolean),
    value("sampled", Boolean),
    optional("item"),  # the response's content key
    value("tags"),  # a JSON list
    optional("retrieval"),  # "retrieved", "missed" or "unknown", for a case with a source
    optional("reason", Integer),  # why people should look at it, the most consequential lowest
    optional("priority", BigInteger),  # its place in the random order, if it awaits a random label
    Index("results_by_sampled", "project", "run", "revision", "sampled"),
    Index("results_by_item", "project", "run", "revision", "item"),
    Index("results_by_reason", "project", "run", "revision", "reason", "position"),
)
reports = revision_table("reports", value("body", LargeBinary))
