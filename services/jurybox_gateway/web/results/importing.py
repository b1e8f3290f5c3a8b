"""Uploading recorded responses, labels and votes, for an audit."""

import asyncio
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from jurybox.api import run_upload
from jurybox.errors import InputError
from jurybox.records import SharedNames, read_records
from jurybox_gateway.web.visit import AsEditor
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite

router = APIRouter()
LONGEST_STEM = 50


@router.get("/runs/import")
async def import_form(visit: AsEditor) -> Response:
    return visit.page("results/import.html", typed={}, refusal="")


@router.post("/runs/import")
async def import_files(visit: AsEditor) -> Response:
    form = await visit.form()
    typed = {name: value.strip() for name, value in form.items() if isinstance(value, str)}
    files = [file for file in form.getlist("files") if isinstance(file, UploadFile) and file.filename]
    try:
        if not files:
            raise InputError("Choose a file to import.")
        with TemporaryDirectory() as folder:
            paths = await asyncio.to_thread(saved, files, Path(folder))
            suite = _suite(typed, paths)
            upload = run_upload(RunSpec(suite=suite, audit=True), _records(paths, suite), fresh=True)
            run = (await visit.api.submit_run(upload)).run
    except InputError as error:
        refusal = str(error).replace("with --options", "under “Options”")
        return visit.page("results/import.html", 400, typed=typed, refusal=refusal)
    return visit.redirect(f"/runs/{run.id}")


def saved(files: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Under their own names, which say how to read them and appear in any error."""
    paths = []
    for number, file in enumerate(files):
        given = Path("".join(filter(str.isprintable, file.filename or "")))
        path = folder / str(number) / f"{given.stem.strip('.')[:LONGEST_STEM] or 'file'}{given.suffix[:10]}"
        path.parent.mkdir()
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        paths.append(path)
    return paths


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
