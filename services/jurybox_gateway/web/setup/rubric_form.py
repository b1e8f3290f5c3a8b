"""The form for a rubric: what it shows of one, and how it changes it."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from jurybox.errors import InputError
from jurybox.suite.settled import SCOPES, expanded, scale_of
from jurybox_gateway.web.setup.form import Form, numbers_of, ticked
from jurybox_proto.suite_pb2 import Anchor, Rubric

BETWEEN_EXAMPLES = "\n---\n"
SPARE_ROWS = 2


class OptionRow(NamedTuple):
    option: str = ""
    description: str = ""
    examples: str = ""
    passes: bool = False


def rubric_values(rubric: Rubric) -> dict[str, str | Sequence[str]]:
    whole = expanded(rubric)
    scale = scale_of(whole)
    described = {scale.match(option): text for option, text in whole.descriptions.items()}

    def examples(option: str) -> str:
        shown = (each for each in whole.anchors if not each.locale and scale.match(each.option) == option)
        return BETWEEN_EXAMPLES.join(anchor.example.strip() for anchor in shown)

    return {
        "name": whole.name,
        "criteria": whole.criteria,
        "mode": whole.mode or "response",
        "scope": whole.scope or SCOPES[0],
        "option": scale.options,
        "description": [described.get(option, "") for option in scale.options],
        "examples": list(map(examples, scale.options)),
        "passes": [str(number) for number, option in enumerate(scale.options) if scale.passes(option)],
        "judges": list(whole.judges),
        **ticked(whole, "veto", "blind"),
        **numbers_of(whole, "reviewers"),
    }


def option_rows(form: Form) -> list[OptionRow]:
    texts = zip_longest(form.all("option"), form.all("description"), form.all("examples"), fillvalue="")
    rows = [
        OptionRow(option.strip(), description.strip(), examples.strip(), str(number) in form.all("passes"))
        for number, (option, description, examples) in enumerate(texts)
    ]
    return [row for row in rows if row.option or row.description or row.examples]


def change_rubric(form: Form, rubric: Rubric) -> None:
    shown = Form(rubric_values(rubric))
    # A preset stays one line of the suite until its wording is changed.
    if not rubric.preset or _wording(form) != _wording(shown) or (shown["veto"] and not form["veto"]):
        rubric.CopyFrom(expanded(rubric))
        rubric.ClearField("preset")
        _reword(form, rubric, [row.option for row in option_rows(shown)])
    rubric.name, rubric.veto, rubric.blind = form["name"], bool(form["veto"]), bool(form["blind"])
    if form["scope"] not in ("", shown["scope"]):
        rubric.scope = form["scope"]
    if set(rubric.judges) != set(form.all("judges")):
        rubric.judges[:] = form.all("judges")
    form.set_number(rubric, "reviewers", whole=True)


def _wording(form: Form) -> tuple[str, str, list[OptionRow]]:
    return form["criteria"], form["mode"], option_rows(form)


def _reword(form: Form, rubric: Rubric, former: list[str]) -> None:
    rows, scale, mode = (
        option_rows(form),
        scale_of(rubric),
        "" if form["mode"] == "response" else form["mode"],
    )
    same_mode, rubric.criteria, rubric.mode = mode == rubric.mode, form["criteria"], mode
    if mode:  # claims and pairs have options of their own
        for field in () if same_mode else ("options", "passing", "descriptions", "anchors"):
            rubric.ClearField(field)
        return
    if not any(row.passes for row in rows):
        raise InputError("Tick at least one option as passing.")
    options = [row.option for row in rows]
    # Examples for one locale are not on the form. They follow their option, even when it is renamed.
    renamed = dict(zip(former, map(str.strip, form.all("option")), strict=False)) | {
        name: name for name in options
    }
    anchors = [
        Anchor(option=option, example=anchor.example, locale=anchor.locale)
        for anchor in rubric.anchors
        if anchor.locale and (option := renamed.get(scale.match(anchor.option) or ""))
    ]
    rubric.options[:], rubric.passing[:] = options, [row.option for row in rows if row.passes]
    rubric.descriptions.clear()
    rubric.descriptions.update({row.option: row.description for row in rows if row.description})
    rubric.ClearField("anchors")
    for row in rows:
        for example in filter(None, map(str.strip, re.split(r"(?m)^---\s*$", row.examples))):
            rubric.anchors.add(option=row.option, example=example)
    rubric.anchors.extend(anchors)
