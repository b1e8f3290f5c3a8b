"""Who may sign in. The gateway writes these."""

from sqlalchemy import Double, Index, Integer

from jurybox_runtime.store.tables.columns import key, optional, project_table, value

people = project_table(
    "people",
    key("person"),
    value("name"),  # it has no control characters, so a text column holds it
    value("folded_name"),
    value("role", Integer),
    value("create_time", Double),
    optional("sign_in_time", Double),
    optional("identity"),  # a hash of the issuer and subject, for someone from the identity provider
    Index("people_by_name", "project", "folded_name", unique=True),
)
sign_in_links = project_table(
    "sign_in_links",
    key("digest"),
    value("person"),
    value("expire_time", Double),
    Index("links_by_digest", "digest"),
)
# A session has a row in each project that it reaches. An operator's has one in INSTALLATION.
sessions = project_table(
    "sessions",
    key("digest"),
    value("person"),
    value("expire_time", Double),
    Index("sessions_by_digest", "digest"),
)
# Browsers share cookies among a host's ports, so each installation's cookies have a name of their own.
cookie_names = project_table("cookie_names", value("name"))
