"""Editing one case or persona, or adding one by hand."""

from fastapi import APIRouter, Response

from jurybox.api import golden_upload
from jurybox.errors import ConflictError, InputError, NotFoundError
from jurybox_gateway.web.setup.cases import KINDS, Nouns
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form
from jurybox_proto.golden_pb2 import GoldenEntry
from jurybox_proto.record_pb2 import Record, Scenario
from jurybox_proto.suites_pb2 import (
    GoldenQuery,
    ListGoldenRequest,
)
from jurybox_runtime.store.content import message_digest

router = APIRouter(prefix="/suites/{suite_id}")


@router.get("/{nouns}/edit")
async def entry_form(editor: Editing, nouns: Nouns, name: str = "") -> Response:
    entry = await _entry(editor, nouns, name)
    case, persona = entry.record, entry.persona
    values = {
        "input": case.input,
        "reference": case.reference,
        "locale": case.locale,
        "tags": ", ".join(case.tags),
    }
    values |= _scenario_values(case.scenario)
    values |= {"name": persona.name, "background": persona.background, "style": persona.style}
    return editor.page(
        "entry", Form(values | {"seen": message_digest(entry)}), nouns=nouns, name=name, entry=entry
    )


@router.post("/{nouns}/edit")
async def save_entry(editor: Editing, nouns: Nouns, name: str = "") -> Response:
    form, entry = await Form.posted(editor.visit), await _entry(editor, nouns, name)
    try:
        if form["seen"] != message_digest(entry):
            raise ConflictError("Someone else changed this after you opened it. Open it again to see how.")
        if nouns == "cases":
            case = entry.record
            case.input, case.reference, case.locale = form["input"], form["reference"], form["locale"]
            case.tags[:] = case.tags if form["tags"] == ", ".join(case.tags) else form.words("tags")
            _change_scenario(form, case)
        else:
            if not name and (await _found(editor, nouns, form["name"])):
                raise InputError("name: is taken. Choose another.")
            persona = entry.persona
            persona.name, persona.background, persona.style = (
                name or form["name"],
                form["background"],
                form["style"],
            )
        entry.place = f"The {nouns[:-1]}"
        entry.ClearField("approval")
        await editor.visit.api.import_golden(golden_upload(editor.suite.name, [entry]))
    except InputError as error:
        form.refuse(error)
        return editor.page("entry", form, nouns=nouns, name=name, entry=entry)
    return editor.to(
        f"/{nouns}", f"Saved the {nouns[:-1]}." if name else f"Added the {nouns[:-1]}, as approved."
    )


def _scenario_values(scenario: Scenario) -> dict[str, str]:
    return {
        "goal": scenario.goal,
        "persona": scenario.persona,
        "max_turns": str(scenario.max_turns or ""),
        "lines": "\n".join(scenario.lines),
    }


def _change_scenario(form: Form, case: Record) -> None:
    lines = list(case.scenario.lines)
    if form["lines"] != "\n".join(lines).strip():  # a line from a file may hold line breaks of its own
        lines = form.lines("lines")
    scenario = Scenario(goal=form["goal"], persona=form["persona"], lines=lines)
    form.set_number(scenario, "max_turns", whole=True)
    case.ClearField("scenario")
    if scenario.ListFields():
        case.scenario.CopyFrom(scenario)


async def _found(editor: Editor, nouns: str, name: str) -> list[GoldenEntry]:
    query = GoldenQuery(suite=editor.suite.name, kind=KINDS[nouns], name=name)
    return list((await editor.visit.api.list_golden(ListGoldenRequest(query=query))).entries) if name else []


async def _entry(editor: Editor, nouns: str, name: str) -> GoldenEntry:
    """With no name, a new one."""
    found = await _found(editor, nouns, name)
    if name and not found:
        raise NotFoundError(f"The suite has no {nouns[:-1]} {name!r}.")
    return found[0] if found else GoldenEntry()
