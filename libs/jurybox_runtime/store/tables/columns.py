"""What tables are made of."""

from typing import Any

from sqlalchemy import Column, Integer, MetaData, Table, Text

metadata = MetaData()


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def value(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def optional(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind)


def project_table(name: str, *columns: Any) -> Table:
    return Table(name, metadata, key("project"), *columns)


def run_table(name: str, *columns: Any) -> Table:
    return project_table(name, key("run"), *columns)


def revision_table(name: str, *columns: Any) -> Table:
    return run_table(name, key("revision", Integer), *columns)
