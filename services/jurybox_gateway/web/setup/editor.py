"""An editor's visit to one kept suite."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Response

from jurybox.errors import InputError
from jurybox_gateway.pages.rendering import with_query
from jurybox_gateway.web.fetching import suite_with_id
from jurybox_gateway.web.setup.form import Form
from jurybox_gateway.web.visit import AsEditor, Visit
from jurybox_proto import suites_pb2 as api
from jurybox_proto.suite_pb2 import Suite

STEPS = {
    "describe": ("Describe", api.SETUP_STEP_DESCRIBE),
    "documents": ("Documents", api.SETUP_STEP_DOCUMENTS),
    "connect": ("Connect", api.SETUP_STEP_CONNECT),
    "cases": ("Cases", api.SETUP_STEP_CASES),
    "rubrics": ("Rubrics", api.SETUP_STEP_RUBRICS),
}
# Changes a copy of the suite as a form says, and gives any keys that were pasted.
Change = Callable[[Form, Suite], Iterable[api.PastedKey] | None]


class Step(NamedTuple):
    key: str
    title: str
    gaps: list[api.Gap]

    @property
    def stops_a_run(self) -> bool:
        return any(not gap.advisory for gap in self.gaps)


@dataclass
class Editor:
    visit: Visit
    kept: api.KeptSuite

    @property
    def suite(self) -> Suite:
        return self.kept.suite

    @property
    def url(self) -> str:
        return f"/suites/{self.kept.id}"

    @property
    def steps(self) -> list[Step]:
        """Targets that lack the same thing say so once."""
        gaps = {gap.message: gap for gap in self.kept.gaps}.values()
        return [
            Step(key, title, [gap for gap in gaps if gap.step == step])
            for key, (title, step) in STEPS.items()
        ]

    @property
    def documents(self) -> list[api.KeptFile]:
        return list(self.files(api.FILE_ROLE_DOCUMENT).values())

    def files(self, role: int) -> dict[str, api.KeptFile]:
        return {file.name: file for file in self.kept.files if file.role == role}

    def page(self, template: str, form: Form | None = None, /, **context: Any) -> Response:
        form = form or Form()
        shared = {"editor": self, "kept": self.kept, "suite": self.suite, "url": self.url, "form": form}
        return self.visit.page(f"setup/{template}.html", form.status, **shared, **context)

    def link(self, path: str, **query: object) -> str:
        return with_query(f"{self.url}{path}", **query)

    def to(self, path: str, notice: str = "") -> Response:
        return self.visit.redirect(f"{self.url}{path}", notice)

    async def save(self, form: Form, change: Change) -> bool:
        """Whether it was saved. If not, the form says why. What the form does not show stays as it is."""
        request = api.SaveSuiteRequest(id=self.kept.id, etag=form["etag"], suite=self.suite)
        try:
            request.keys.extend(change(form, request.suite) or ())
            self.kept = (await self.visit.api.save_suite(request)).kept
        except InputError as error:
            form.refuse(error)
        return form.status == 200


async def _editor(visit: AsEditor, suite_id: str) -> Editor:
    return Editor(visit, await suite_with_id(visit, suite_id))


Editing = Annotated[Editor, Depends(_editor)]
