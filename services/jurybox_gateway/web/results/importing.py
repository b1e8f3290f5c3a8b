"""Uploading recorded responses, labels and votes, for an audit."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from jurybox.api import run_upload
from jurybox.errors import InputError
from jurybox.records import SharedNames, read_records
from jurybox_gateway.pages.rewording import COLUMN_ADVICE
from jurybox_gateway.web.results.uploads import saved, typed_and_files
from jurybox_gateway.web.visit import AsEditor
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite

router = APIRouter()


@router.get("/runs/import")
async def import_form(visit: AsEditor) -> Response:
    return visit.page("results/import.html", typed={}, refusal="")


@router.post("/runs/import")
async def import_files(visit: AsEditor) -> Response:
    typed, files = await typed_and_files(visit)
    try:
        if not files:
            raise InputError("Choose a file to import.")
        with TemporaryDirectory() as folder:
            paths = await asyncio.to_thread(saved, files, Path(folder))
            suite = _suite(typed, paths)
            upload = run_upload(RunSpec(suite=suite, audit=True), _records(paths, suite), fresh=True)
            run = (await visit.api.submit_run(upload)).run
    except InputError as error:
        refusal = COLUMN_ADVICE.sub("Rename one, or say which it is under “Column names”.", str(error))
        return visit.page("results/import.html", 400, typed=typed, refusal=refusal)
    return visit.redirect(f"/runs/{run.id}")


def _records(paths: Sequence[Path], suite: Suite) -> Iterator[Record]:
    names = SharedNames(suite.columns)
    return names.then_checked(record for path in paths for record in read_records(path, names))


def _suite(typed: Mapping[str, str], paths: Sequence[Path]) -> Suite:
    suite = Suite(
        name=typed.get("name") or ", ".join(path.name for path in paths),
        gate=typed.get("gate", ""),
        pool_locales="pool_locales" in typed,
        columns=dict(map(_column, filter(str.strip, typed.get("columns", "").splitlines()))),
    )
    if bar := typed.get("min_macro_f1"):
        try:
            suite.min_macro_f1 = float(bar)
        except ValueError:
            raise InputError("The macro-F1 to exceed must be a number, such as 0.5.") from None
    options, passing = (
        [word.strip() for word in typed.get(name, "").split(",") if word.strip()]
        for name in ("options", "passing")
    )
    if options or passing:
        suite.rubrics.add(options=options, passing=passing)
    return suite


def _column(line: str) -> tuple[str, str]:
    ours, _, theirs = (part.strip() for part in line.partition("="))
    if not (ours and theirs):
        raise InputError(f"Under “Column names”, {line[:80]!r} must be like: input = Question")
    return ours, theirs
