"""Compiling each SQL statement once for all the commands that run in the tests' own process."""

from sqlalchemy import Engine, event
from sqlalchemy.util import LRUCache


class _ByKindOfDatabase(LRUCache):
    """SQLAlchemy's keys begin with an engine's own dialect, and each command has a new engine."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_compiled_sql():
    compiled = _ByKindOfDatabase(2000)
    event.listen(Engine, "engine_connect", lambda each: each.execution_options(compiled_cache=compiled))
