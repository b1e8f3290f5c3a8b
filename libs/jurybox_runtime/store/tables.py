"""Every table, under its one writer. Times are seconds since 1970.

Users' text lives in protobuf blobs, which hold NUL on both databases. A blob is each table's last
column, so that SQLite can read the others without it.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _value(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _optional(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind)


def _project_table(name: str, *columns: Any) -> Table:
    return Table(name, metadata, _key("project"), *columns)


def _run_table(name: str, *columns: Any) -> Table:
    return _project_table(name, _key("run"), *columns)


def _revision_table(name: str, *columns: Any) -> Table:
    return _run_table(name, _key("revision", Integer), *columns)


# The gateway's.

runs = _run_table(
    "runs",
    _value("kind", Integer),
    _value("suite"),
    _value("target"),
    _value("identity"),  # what must be unchanged for the run to be resumed
    _value("cases", Integer),
    _value("cases_digest"),
    _value("revision", Integer),  # the latest
    _value("cancelled", Boolean),
    _value("driver"),
    _value("create_time", Double),
    _value("update_time", Double),
    Index("runs_by_identity", "project", "identity"),
    Index("runs_by_time", "project", "update_time"),
)
revisions = _revision_table(
    "revisions",
    _value("submission"),  # a hash of all that was submitted, or empty for a revision with later labels
    _value("trace_context"),
    _value("create_time", Double),
    _value("spec", LargeBinary),
)
cases = _run_table(
    "cases",
    _key("position", Integer),
    _value("locale"),
    _value("tags"),  # a JSON list
    _optional("rubrics"),  # in an audit, a JSON list of the rubrics that the case is under
    _value("body", LargeBinary),
)
calibration_rows = _revision_table("calibration_rows", _key("number", Integer), _value("body", LargeBinary))
# A knowledge base's passages, under its content hash. Each is a Passage whose id says where it stands.
knowledge = _project_table("knowledge", _key("digest"), _key("number", Integer), _value("body", LargeBinary))
# Entries on their way to the generator's golden set.
uploads = _project_table("uploads", _key("upload"), _key("number", Integer), _value("body", LargeBinary))

# The generator's.

# Each state that an entry has had. Rows are only added, and read by ranges of places: with a second
# index to choose from, PostgreSQL takes the wrong one until it has statistics.
golden = _project_table(
    "golden",
    _key("suite"),
    _key("kind", Integer),
    _key("place", Integer),  # counts the entries of its kind from 1, with no gaps
    _key("since", Integer),  # the version that brought this state
    _value("approval", Integer),
    _value("body", LargeBinary),
)
golden_changes = _project_table(
    "golden_changes",
    _key("suite"),
    _key("source"),  # the task or run that made it, so that none is made twice
    _value("version", Integer),
    _value("create_time", Double),
    _value("body", LargeBinary),
)
generations = _run_table("generations", _value("body", LargeBinary))
drafts = _run_table(
    "drafts",
    _key("slot", Integer),
    _value("state"),
    _optional("number", Integer),  # counts the drafts that this round writes
    _value("body", LargeBinary),
    Index("drafts_by_number", "project", "run", "number"),
)

# The collector's.

responses = _run_table(
    "responses",
    _key("position", Integer),
    _value("revision", Integer),  # the last to have asked for it or checked it
    _optional("item"),  # the content key; null without an answer
    _optional("cause", Integer),  # why there is no answer
    _value("stopped", Boolean),
    _optional("latency_ms", Double),
    _optional("context_source"),  # "target", "case" or "knowledge"
    _value("checks_digest"),
    _value("checks", LargeBinary),
    _value("body", LargeBinary),
)

# The annotation service's.

labelled_items = _project_table("labelled_items", _key("item"), _value("body", LargeBinary))
labels = _project_table(
    "labels",
    _key("suite"),
    _key("rubric"),
    _key("item"),
    _key("reviewer"),  # empty for an adjudicated label
    _key("source"),  # the calibration file, or one import; earlier imports are the label's history
    _value("rubric_version"),
    _value("label"),
    _value("chosen", Integer),
    _value("locale"),
    _optional("run"),
    _optional("position", Integer),
    _value("create_time", Double),
)
draws = _run_table("draws", _value("seed"))
# The sample and the labels as one revision found them. A slot is a case's position or, below zero,
# a labelled item from outside the run.
marks = _revision_table(
    "marks",
    _key("slot", Integer),
    _key("rubric"),
    _value("item"),
    _value("locale"),
    _value("sampled", Boolean),
    _optional("label"),  # decides the row
    _optional("truth"),  # tests the judges
    _value("random", Boolean),  # whether the label estimates the run's rate
    _value("planted", Boolean),
    _value("seen", Boolean),  # whether reviewers labelled it without regard to votes, even if they tied
    _value("set_aside", Boolean),
    _optional("number", Integer),  # counts the items that every candidate judge is asked about
    _value("human"),  # a JSON object of each reviewer's label
    Index("marks_by_number", "project", "run", "revision", "number"),
)

# The judge-runner's.

votes = _revision_table(
    "votes",
    _key("slot", Integer),
    _key("rubric"),
    _key("judge"),
    _value("version"),
    _value("epoch"),
    _optional("label"),
    _optional("cause", Integer),
    _value("served_model"),
    _value("adaptations"),  # one to a line
    _value("body", LargeBinary),
)

# The aggregator's.

progress = _revision_table(
    "progress",
    _value("state", Integer),
    _value("reason"),
    _value("stage", Integer),
    _value("issued", Integer),
    _value("done", Integer),
    _value("total", Integer),
    _optional("ending", LargeBinary),
    _value("plan", LargeBinary),
)
epochs = _project_table(
    "epochs",
    _key("model"),
    _value("start_time", Double),
    _value("body", LargeBinary),
)
results = _revision_table(
    "results",
    _key("position", Integer),
    _key("rubric"),
    _value("locale"),
    _value("status", Integer),
    _optional("label"),
    _value("disagreement", Boolean),
    _value("sampled", Boolean),
    _optional("priority", BigInteger),  # its place in the random order, if it awaits a random label
)
reports = _revision_table("reports", _value("body", LargeBinary))

# The runtime's.

work = _project_table(
    "work",
    _key("id"),
    _value("run"),
    _value("revision", Integer),
    _value("driver"),
    _value("topic"),
    _value("trace_context"),
    _value("attempts", Integer),
    _optional("owner"),
    _value("due_time", Double),  # when its lease ends or, unclaimed, when its message counts as lost
    _value("stopped", Boolean),
    _value("size", Integer),
    _value("done", Integer),
    _value("notice"),
    _optional("outcome", LargeBinary),
    _value("task", LargeBinary),
    Index("work_by_run", "project", "run"),
)
replies = _project_table(
    "replies",
    _key("key"),
    _value("create_time", Double),
    _value("body", LargeBinary),
)
spend = _run_table(
    "spend",
    _key("role"),
    _key("name"),
    _value("calls", Integer),
    _value("cached", Integer),
    _value("unpriced", Integer),
    _value("input_tokens", BigInteger),
    _value("output_tokens", BigInteger),
    _value("usd", Double),
)
endpoint_limits = _project_table("endpoint_limits", _key("key"), _value("not_before", Double))
