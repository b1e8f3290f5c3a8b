"""The tables that the judge-runner writes."""

from sqlalchemy import Integer, LargeBinary

from jurybox_runtime.store.tables.columns import (
    key,
    optional,
    project_table,
    revision_table,
    run_table,
    value,
)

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
    optional("ab"),  # for a pair that has a label, the winner when a was shown first
    optional("ba"),
)
# Votes on labelled items that were tampered with.
probes = revision_table(
    "probes",
    key("slot", Integer),
    key("rubric"),
    key("judge"),
    key("kind"),
    key("use", Integer),  # how many earlier probes of this kind were made from the item
    value("epoch"),
    optional("label"),
    optional("cause", Integer),
    value("served_model"),
    value("body", LargeBinary),
)
# Votes on items that were labelled after the run's latest revision.
previews = run_table("previews", key("rubric"), key("item"), key("judge"), optional("label"))
assistance = project_table("assistance", key("key"), value("body", LargeBinary))
