"""Checking a record's seal, and working its decision out again with nothing but the file."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
from google.protobuf.json_format import ParseDict, ParseError
from sqlalchemy import URL, Connection, Table, insert, select
from sqlalchemy.exc import SQLAlchemyError

from jurybox.errors import InputError, JuryboxError
from jurybox_aggregator.releases.deciding import release_report
from jurybox_aggregator.releases.parts import part_keys
from jurybox_aggregator.releases.record import DECISION, HEADING, TABLES, VERSION, seal_line
from jurybox_aggregator.reporting import write_report
from jurybox_proto.bus_pb2 import Ending, Plan, Task
from jurybox_proto.report_pb2 import Report
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.statements import RevisionKey, execute_all
from jurybox_runtime.store.tables.aggregator import progress

_NAMED = {table.name: table for table in TABLES}


class ForgedError(JuryboxError):
    """The record is not the one that the release wrote."""


@dataclass(frozen=True)
class Sealed:
    key: RevisionKey
    digest: str


def unsealed(path: Path) -> Sealed:
    seal, last = hashlib.sha256(), b""
    try:
        with path.open("rb") as file:
            heading = file.readline(1000)
            file.seek(0)
            for line in file:
                seal.update(last)
                last = line
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if last != seal_line(seal.hexdigest()):
        if HEADING.encode() not in heading and not last.startswith(seal_line("")[:-3]):
            raise InputError(f"{path} is not a release's record. A release writes record.jsonl to its --out.")
        raise ForgedError("It does not match its own seal, so it has been edited or cut short.")
    try:
        named = orjson.loads(heading)
        if named["version"] != VERSION:
            raise InputError(f"{path} is in another version of the format. This Jurybox reads {VERSION}.")
        return Sealed(
            RevisionKey(str(named["project"]), str(named["run"]), int(named["revision"])), seal.hexdigest()
        )
    except (ValueError, LookupError, TypeError):
        raise ForgedError("Its first line does not name a release.") from None


def recomputed(path: Path, key: RevisionKey) -> Report:
    """The gate, the jury, the rates and the decision, from the record's labels, votes and policy."""
    with (
        TemporaryDirectory() as folder,
        closing(Database(URL.create("sqlite", database=f"{folder}/record.db"))) as database,
    ):
        try:
            with database.writing() as connection:
                stated = _load(connection, path)
                tasks = {part: _task(connection, part) for part in part_keys(connection, key).values()}
            for part, task in tasks.items():
                write_report(database, part, task)
            with database.reading() as connection:
                ending = _task(connection, key).report
                report = release_report(database, connection, key, ending) or Report()
            claimed = stated["decision"], [(reason["effect"], reason["kind"]) for reason in stated["reasons"]]
        except (ValueError, LookupError, TypeError, ParseError, SQLAlchemyError) as error:
            raise ForgedError(f"Its lines do not make up a release ({type(error).__name__}).") from None
    if claimed != (report.decision, [(reason.effect, reason.kind) for reason in report.reasons]):
        reasons = " ".join(reason.text for reason in report.reasons)
        raise ForgedError(
            f"Its evidence does not give the decision that it states. It gives {report.decision}. {reasons}"
        )
    return report


def _load(connection: Connection, path: Path) -> dict[str, Any]:
    """Returns the decision that the record states."""
    stated = {}
    with path.open("rb") as file:
        for name, entries in groupby(map(orjson.loads, file), lambda entry: entry["of"]):
            if name == DECISION:
                (stated,) = entries
            elif name in _NAMED:
                execute_all(connection, insert(_NAMED[name]), _stored(_NAMED[name], entries))
    return stated


def _stored(table: Table, entries: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for entry in entries:
        row = {column.name: entry[column.name] for column in table.c}
        for column, kind in TABLES[table].items():
            row[column] = None if row[column] is None else ParseDict(row[column], kind()).SerializeToString()
        yield row


def _task(connection: Connection, key: RevisionKey) -> Task:
    ending, plan = connection.execute(select(*progress.c["ending", "plan"]).where(key.owns(progress))).one()
    return Task(report=Ending.FromString(ending or b""), plan=Plan.FromString(plan))
