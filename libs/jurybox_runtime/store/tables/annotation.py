"""The tables that the annotation service writes."""

from sqlalchemy import Boolean, Double, Index, Integer, LargeBinary

from jurybox_runtime.store.tables.columns import (
    key,
    optional,
    project_table,
    revision_table,
    run_table,
    value,
)

labelled_items = project_table("labelled_items", key("item"), value("body", LargeBinary))
labels = project_table(
    "labels",
    key("suite"),
    key("rubric"),
    key("item"),
    key("reviewer"),  # empty for an adjudicated label
    key("source"),  # the calibration file, or one import; earlier imports are the label's history
    value("rubric_version"),
    value("label"),
    value("chosen", Integer),
    value("locale"),
    optional("run"),
    optional("position", Integer),
    value("create_time", Double),
)
draws = run_table("draws", value("seed"))
# The sample and the labels as one revision found them. A slot is a case's position or, below zero,
# a labelled item from outside the run.
marks = revision_table(
    "marks",
    key("slot", Integer),
    key("rubric"),
    value("item"),
    value("locale"),
    value("sampled", Boolean),
    optional("label"),  # decides the row
    optional("truth"),  # tests the judges
    value("random", Boolean),  # whether the label estimates the run's rate
    value("planted", Boolean),
    value("seen", Boolean),  # whether reviewers labelled it without regard to votes, even if they tied
    value("set_aside", Boolean),
    optional("number", Integer),  # counts the items that every candidate judge is asked about
    value("human"),  # a JSON object of each reviewer's label
    Index("marks_by_number", "project", "run", "revision", "number"),
)
