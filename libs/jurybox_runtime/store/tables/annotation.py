"""The tables that the annotation service writes."""

from sqlalchemy import BigInteger, Boolean, Double, Index, Integer, LargeBinary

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
    key("source"),  # the calibration file, or one import or call; earlier ones are the label's history
    value("rubric_version"),
    value("label"),
    value("chosen", Integer),
    value("locale"),
    optional("run"),
    optional("position", Integer),
    value("create_time", Double),
    value("step"),  # names the batch that it came in: a step of a run's sample, a planting run or an import
    value("suggested_by"),  # the model whose suggestion was on the screen, if any
    optional("undo_time", Double),
    value("body", LargeBinary),  # a GivenLabel, with the note and what was on the screen
    Index("labels_by_run", "project", "run", "create_time"),
)
regressions = project_table(
    "regressions",
    key("suite"),
    key("rubric"),
    key("judge"),
    key("item"),
)
draws = run_table("draws", value("seed"))
# The start of the random order, for each rubric and each locale that judges are tested in.
drawn = run_table(
    "drawn",
    key("rubric"),
    key("position", Integer),
    value("gate_locale"),
    value("locale"),
    value("step", Integer),  # from 1
    value("priority", BigInteger),
    value("item"),
)
# How far a sample has grown. With no row, it is one step.
sample_steps = run_table("sample_steps", key("rubric"), key("gate_locale"), value("steps", Integer))
# Each item that a reviewer has been handed, and what they did with it.
holds = run_table(
    "holds",
    key("queue", Integer),
    key("reviewer"),  # in lower case
    key("position", Integer),
    key("rubric"),
    value("state"),
    value("update_time", Double),
    value("item"),
    value("locale"),
    value("chosen", Integer),
    value("reason", Integer),
    value("shown", LargeBinary),
    Index("holds_by_state", "project", "run", "queue", "state", "update_time"),
)
assistance_asked = project_table("assistance_asked", key("key"), value("ask_time", Double))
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
    value("complete", Boolean),  # whether as many reviewers have as the rubric asks for
    optional("look", Integer),  # the first look at the judges that it was there for, if there has been one
    value("suggested_by"),  # models whose suggestions its reviewers saw, one to a line
    value("regression_for"),  # judges that have it as a regression item, one to a line
    value("set_aside", Boolean),
    optional("number", Integer),  # counts the items that every candidate judge is asked about
    value("human"),  # a JSON object of each reviewer's label
    Index("marks_by_number", "project", "run", "revision", "number"),
)
