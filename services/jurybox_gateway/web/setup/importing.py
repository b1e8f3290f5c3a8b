"""Importing a file of rows: cases, personas, recorded responses or labelled responses."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import APIRouter, Response

from jurybox.api import golden_upload
from jurybox.errors import InputError
from jurybox.golden_files import read_cases, read_personas
from jurybox.phrases import counted
from jurybox.records import read_records
from jurybox.suite.settled import rubric_named, settled
from jurybox_gateway.intake import rows
from jurybox_gateway.pages.rewording import COLUMN_ADVICE
from jurybox_gateway.suites.store import check_etag
from jurybox_gateway.web.setup import mapping
from jurybox_gateway.web.setup.connect import new_name, new_target_name
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.endpoint_forms import drop_if_unused
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.setup.uploads import copied_to, files_upload
from jurybox_proto import suites_pb2 as api
from jurybox_proto.record_pb2 import Record
from jurybox_proto.suite_pb2 import Suite, Target

router = APIRouter(prefix="/suites/{suite_id}/import")
What = Literal["cases", "personas", "responses", "labels"]
AFTERWARDS = {"cases": "/cases", "personas": "/personas", "responses": "/connect", "labels": "/rubrics"}


@router.get("/{what}")
async def import_form(editor: Editing, what: What, name: str = "") -> Response:
    return _page(editor, Form({"name": name or new_target_name(editor.suite)}), what, name, [])


@router.post("/{what}")
async def import_file(editor: Editing, what: What, name: str = "") -> Response:
    form, asked = await Form.posted(editor.visit), []
    with TemporaryDirectory() as folder:
        try:
            file = form.files("file")[0]
            path = await asyncio.to_thread(copied_to, folder, file.filename or "", file.file)
            asked = await asyncio.to_thread(mapping.questions, path, what, form, editor.suite.columns)
            if mapping.is_answered(asked, form):
                news = await _import(editor, form, what, name, path, mapping.columns(asked, what))
                if form.status == 200:
                    return editor.to(AFTERWARDS[what], news)
        except InputError as error:
            form.refuse(InputError(COLUMN_ADVICE.sub("Say below which it is.", str(error))))
    return _page(editor, form, what, name, asked)


async def _import(
    editor: Editor, form: Form, what: str, name: str, path: Path, columns: dict[str, str]
) -> str:
    calls, suite_id = editor.visit.api, editor.kept.id
    if what == "labels":
        records = _labelled(read_records(path, columns), settled(editor.suite), form.exact("rubric"))
        kept = await calls.put_suite_files(files_upload(suite_id, api.FILE_ROLE_CALIBRATION, records=records))
        return f"Kept {counted(kept.files[0].count, 'labelled response')}."
    if what == "responses":
        check_etag(editor.kept, form["etag"])  # before the file is replaced
        target = name or new_name(form, editor.suite.targets)
        records = _answered(read_records(path, columns))
        kept = await calls.put_suite_files(
            files_upload(suite_id, api.FILE_ROLE_RECORDED, target=target, records=records)
        )

        def record(_: Form, suite: Suite) -> None:
            model, commit = suite.targets[target].model, suite.targets[target].commit
            suite.targets[target].CopyFrom(Target(recorded=path.name, commit=commit))
            drop_if_unused(suite, model)

        await editor.save(form, record)
        return f"Kept {counted(kept.files[0].count, 'row')} of recorded responses."
    entries = (read_cases if what == "cases" else read_personas)(path, columns)
    change = (await calls.import_golden(golden_upload(editor.suite.name, entries))).change
    return (
        f"Added {counted(change.added, what[:-1])}, changed {change.changed:,} and left "
        f"{change.unchanged:,} as they were."
    )


def _labelled(records: Iterator[Record], suite: Suite, rubric: str) -> Iterator[Record]:
    """Mistakes are named now, while the file is at hand, and not when a run starts."""
    known = {each.name.casefold() for each in suite.rubrics}
    for record in filter(rows.is_labelled, records):
        record.rubric = record.rubric or rubric
        if not record.rubric or record.rubric.casefold() in known:
            with rows.at(record.place):
                rows.spell_labels(record, rubric_named(suite, record.rubric))
        yield record


def _answered(records: Iterator[Record]) -> Iterator[Record]:
    answers = 0
    for record in records:
        answers += bool(record.response.strip() or record.tool_calls)
        yield record
    if not answers:
        raise InputError("No row has a response. Say which column holds them, or call it `response`.")


def _page(editor: Editor, form: Form, what: str, name: str, asked: list[mapping.Question]) -> Response:
    rubrics = [rubric.name for rubric in settled(editor.suite).rubrics]
    context = {"asked": asked, "meanings": mapping.MEANINGS[what], "afterwards": AFTERWARDS[what]}
    return editor.page("import", form, what=what, name=name, rubrics=rubrics, **context)
