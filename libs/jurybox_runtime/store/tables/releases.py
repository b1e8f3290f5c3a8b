"""What a release has beyond its runs. The aggregator writes it."""

from sqlalchemy import Integer, LargeBinary

from jurybox_runtime.store.tables.columns import key, revision_table, value

# A revision's record in compressed pieces. It is kept whole, since a resume may change its runs' responses.
release_records = revision_table("release_records", key("number", Integer), value("body", LargeBinary))
