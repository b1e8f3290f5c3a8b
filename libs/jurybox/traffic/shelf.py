"""Where the parts of conversations wait on disk, since a log holds them in any order."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any


class Shelf:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file and removes it on closing.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "CREATE TABLE parts (kind, key, body); CREATE INDEX by_key ON parts (kind, key);"
            "CREATE TABLE marked (key PRIMARY KEY) WITHOUT ROWID;"
        )

    def put(self, kind: str, key: str, part: object) -> None:
        self._database.execute("INSERT INTO parts VALUES (?, ?, ?)", (kind, key, pickle.dumps(part)))

    def mark(self, keys: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO marked VALUES (?)", zip(keys, strict=True))

    def groups(self, kind: str, *, unmarked: bool = False) -> Iterator[list[Any]]:
        """The parts that share each key, in the order in which the keys first came."""
        keys = self._database.execute(
            "SELECT key FROM parts WHERE kind = ? AND NOT (? AND key IN marked) "
            "GROUP BY key ORDER BY min(rowid)",
            (kind, unmarked),
        )
        return (self.group(kind, key) for (key,) in keys)

    def group(self, kind: str, key: str, most: int = -1) -> list[Any]:
        query = "SELECT body FROM parts WHERE kind = ? AND key = ? ORDER BY rowid LIMIT ?"
        return [pickle.loads(body) for (body,) in self._database.execute(query, (kind, key, most))]

    def close(self) -> None:
        self._database.close()
