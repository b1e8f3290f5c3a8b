"""Step 3: the targets, and the models that judge, write and assist."""

from typing import Any, Literal

from fastapi import APIRouter, Response

from jurybox.errors import InputError, NotFoundError
from jurybox.suite.templates import placeholders
from jurybox_gateway.web.setup import endpoint_forms as forms
from jurybox_gateway.web.setup.editor import Editing, Editor
from jurybox_gateway.web.setup.form import Form, unused_name
from jurybox_proto import suites_pb2 as api
from jurybox_proto.record_pb2 import Record
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.service_pb2 import ProbeTargetRequest
from jurybox_proto.suite_pb2 import Model, Suite, Target

router = APIRouter(prefix="/suites/{suite_id}/connect")
Kind = Literal["model", "http"]


@router.get("")
async def connections(editor: Editing) -> Response:
    return _page(editor, Form())


@router.post("")
async def save_roles(editor: Editing) -> Response:
    def assign(form: Form, suite: Suite) -> None:
        suite.generator.model, suite.assistant = form.exact("writer"), form.exact("assistant")
        suite.simulated_user = form.exact("simulated_user")

    form = await Form.posted(editor.visit)
    return editor.to("/cases") if await editor.save(form, assign) else _page(editor, form)


@router.get("/target")
async def target_form(editor: Editing, name: str = "", kind: Kind | None = None) -> Response:
    target = _entry(editor.suite.targets, name, Target())
    values = forms.target_values(editor.suite, target) | {"name": name or new_target_name(editor.suite)}
    return await _form(editor, "target", Form(values), name, kind or ("http" if target.http.url else "model"))


@router.post("/target")
async def save_target(editor: Editing, kind: Kind, name: str = "") -> Response:
    def change(form: Form, suite: Suite) -> list[api.PastedKey]:
        chosen = name or new_name(form, suite.targets)
        model = suite.targets[chosen].model
        keys = (forms.change_http_target if kind == "http" else forms.change_model_target)(
            form, suite, chosen
        )
        forms.drop_if_unused(suite, model)
        return keys

    form = await Form.posted(editor.visit)
    if not await editor.save(form, change):
        return await _form(editor, "target", form, name, kind)
    return editor.visit.redirect(
        editor.link("/connect/probe", name=name or form["name"]), "Saved the target."
    )


@router.get("/model")
async def model_form(editor: Editing, name: str = "") -> Response:
    suite = editor.suite
    values = forms.model_values(_entry(suite.models, name, Model()))
    if not name:  # most teams have their models at one provider
        for other in forms.helping_models(suite)[-1:]:
            values |= {
                "base_url": suite.models[other].base_url,
                "api_key_env": suite.models[other].api_key_env,
            }
    return await _form(editor, "model", Form(values | {"name": name, "judges_all": "on"}), name, "model")


@router.post("/model")
async def save_model(editor: Editing, name: str = "") -> Response:
    def change(form: Form, suite: Suite) -> list[api.PastedKey]:
        chosen = name or new_name(form, [*suite.models, *suite.judges])
        if not (name or forms.helping_models(suite)):
            suite.generator.model = chosen
        for rubric in suite.rubrics if form["judges_all"] and not name else ():
            rubric.judges.append(chosen)
        return forms.change_model(form, suite, chosen)

    form = await Form.posted(editor.visit)
    if not await editor.save(form, change):
        return await _form(editor, "model", form, name, "model")
    return editor.to("/connect", f"Saved the model {name or form['name']}.")


@router.post("/remove/{what}")
async def remove(editor: Editing, what: Literal["target", "model"]) -> Response:
    form = await Form.posted(editor.visit)
    name, drop = form.exact("removed"), forms.remove_target if what == "target" else forms.remove_model
    if not await editor.save(form, lambda _, suite: drop(suite, name)):
        return _page(editor, form)
    if what == "target":
        await editor.visit.api.delete_suite_file(
            api.DeleteSuiteFileRequest(id=editor.kept.id, role=api.FILE_ROLE_RECORDED, name=name)
        )
    return editor.to("/connect", f"Removed {name}.")


@router.get("/probe")
async def probe_form(editor: Editing, name: str) -> Response:
    _entry(editor.suite.targets, name, Target())
    return editor.page(
        "probe", Form({"input": "Hello. What can you help me with?"}), name=name, exchange=None
    )


@router.post("/probe")
async def probe(editor: Editing, name: str) -> Response:
    form, exchange = await Form.posted(editor.visit), None
    locale = next(iter(editor.suite.application.locales), "")
    request = ProbeTargetRequest(
        spec=RunSpec(suite=editor.suite, target=name),
        record=Record(id="probe", input=form["input"], locale=locale),
    )
    try:
        exchange = await editor.visit.api.probe_target(request)
    except InputError as error:
        form.refuse(error)
    return editor.page("probe", form, name=name, exchange=exchange)


def new_target_name(suite: Suite) -> str:
    return unused_name("candidate" if suite.targets else "current", suite.targets)


def new_name(form: Form, taken: Any) -> str:
    if not form["name"] or form["name"] in taken:
        raise InputError(f"name: {'is taken. Choose another' if form['name'] else 'is missing'}.")
    return form["name"]


def _entry(entries: Any, name: str, blank: Any) -> Any:
    if name and name not in entries:
        raise NotFoundError(f"The suite has no {name!r}. It may have been removed.")
    return entries.get(name, blank)


def _page(editor: Editor, form: Form) -> Response:
    recorded = editor.files(api.FILE_ROLE_RECORDED)
    return editor.page("connect", form, models=forms.helping_models(editor.suite), recorded=recorded)


async def _form(editor: Editor, template: str, form: Form, name: str, kind: str) -> Response:
    offer = await editor.visit.api.list_credentials(api.ListCredentialsRequest())
    suite = editor.suite
    users = [(model.api_key_env, entry) for entry, model in suite.models.items() if model.api_key_env]
    for entry, target in suite.targets.items():
        users += ((secret, entry) for secret in placeholders(target.http, "secret"))
    keys = {
        secret: f"The key of {entry}" for secret, entry in sorted(users, key=lambda user: user[1] == name)
    }
    keys |= {secret: f"{secret}, for {address}" for secret, address in sorted(offer.credentials.items())}
    return editor.page(template, form, name=name, kind=kind, keys=keys, takes_keys=offer.takes_keys)
