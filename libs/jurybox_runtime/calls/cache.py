"""Replies that need not be paid for again. Only a reply that could be read is kept."""

import time
from collections.abc import Collection
from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, delete, select

from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import Values, execute_all, insert_or_replace
from jurybox_runtime.store.tables.runtime import replies


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    served_model: str
    adaptations: list[str]


def cached_replies(connection: Connection, project: str, keys: Collection[str]) -> dict[str, Reply]:
    query = select(replies.c.key, replies.c.body).where(replies.c.project == project, replies.c.key.in_(keys))
    return {key: Reply(**orjson.loads(body)) for key, body in connection.execute(query)}


def cache_entry(project: str, key: str, reply: Reply) -> Entry:
    return add_replies, {
        "project": project,
        "key": key,
        "create_time": time.time(),
        "body": orjson.dumps(reply),
    }


def add_replies(connection: Connection, rows: list[Values]) -> None:
    execute_all(connection, insert_or_replace(connection, replies), sorted(rows, key=lambda row: row["key"]))


def forget_replies(connection: Connection, project: str, before: float) -> None:
    connection.execute(delete(replies).where(replies.c.project == project, replies.c.create_time < before))
